// Linked twice: to NVIDIA's runtime, where it is skipped without a GPU, and to the emulator.
#include "common/instance_file.hpp"
#include "host/self_test.hpp"
#include "tests/host/engine_contract.hpp"

namespace ecc2k {
namespace {

INSTANTIATE_TEST_SUITE_P(, EngineContract,
                         testing::Values(EngineRequest{.name = "hybrid"}, EngineRequest{.name = "hybrid-lean"},
                                         EngineRequest{.name = "bitsliced"}),
                         engine_name);

class Batches : public EngineContract {};

INSTANTIATE_TEST_SUITE_P(, Batches,
                         testing::Values(EngineRequest{.batch = 1}, EngineRequest{.batch = 3},
                                         EngineRequest{.batch = 129}),
                         [](const auto& test) { return std::to_string(*test.param.batch); });

// A last group that is partly empty, in a batch that is as large as was asked for.
TEST_P(Batches, OfAnySizeTakeTheReferencesSteps) {
  const int batch = *GetParam().batch;
  const Campaign campaign(load_instance("practice-53"), 34);
  const auto make_engine = [&](const Campaign& walked, std::size_t walks) { return make(walked, walks); };
  EXPECT_TRUE(make(campaign, 32 * batch - 5)->description().ends_with("batch " + std::to_string(batch)));
  EXPECT_NO_THROW(test_against_reference(make_engine, campaign, 32 * batch - 5));
}

}  // namespace
}  // namespace ecc2k
