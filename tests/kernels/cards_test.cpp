// The GPU engines on each kind of card that the emulator can be.
#include <gtest/gtest.h>

#include "common/instance_file.hpp"
#include "host/self_test.hpp"
#include "kernels/bitsliced/launch.hpp"
#include "kernels/device_array.hpp"
#include "kernels/pipe_rates.hpp"
#include "tests/emulator/emulator.hpp"
#include "tests/support/helpers.hpp"

namespace ecc2k {
namespace {

using emulator::ScopedSettings;

void expect_blocks_to_fit(const char* name, int walks_per_warp, const std::map<int, int>& warps_by_architecture) {
  const Campaign campaign(load_instance("ecc2k-130"));
  for (const auto& [architecture, warps] : warps_by_architecture) {
    const ScopedSettings card({.devices = {architecture}, .multiprocessors = 1});
    const auto engine = EngineChoice::from({.name = name}, 131).make(campaign, kAnyNumberOfWalks);
    EXPECT_EQ(engine->capacity(), warps * walks_per_warp) << architecture;
    const Seed seed = 0;
    engine->start({&seed, 1});
    EXPECT_EQ(engine->advance(2).iterations, 2) << architecture;
  }
}

void expect_no_conflicts(const std::string& name, const char* instance) {
  const ScopedSettings card({});
  const Campaign campaign(load_instance(instance));
  self_test(EngineChoice::from({.name = name}, campaign.instance().m()), campaign);
  const std::string space = name == "hybrid-lean" ? "lean" : name;
  EXPECT_GT(emulator::statistics(space + "::walk_kernel").shared_requests, 0);
  EXPECT_EQ(emulator::statistics(space + "::").bank_conflicts, 0);
}

TEST(Cards, RunBitslicedInBlocksThatFitWithoutBankConflicts) {
  expect_blocks_to_fit("bitsliced", 32 * kernels::kEmulatedBatch, {{75, 9}, {86, 12}, {90, 12}});
  expect_no_conflicts("bitsliced", "ecc2k-130");
  expect_no_conflicts("bitsliced", "practice-81");
}

TEST(Cards, SpreadFewWalksOverTheirMultiprocessorsUnlessGivenABatch) {
  const ScopedSettings card({.multiprocessors = 8});
  const Campaign campaign(load_instance("practice-53"));
  const auto shape = [&](const EngineRequest& request) {
    return EngineChoice::from(request, 83).make(campaign, 1024)->description();
  };
  EXPECT_TRUE(shape({.name = "bitsliced"}).ends_with("8 x 128 threads, batch 1"));
  EXPECT_TRUE(shape({.batch = 32}).ends_with("1 x 32 threads, batch 32"));
}

TEST(Cards, RunHybridInBlocksThatFitWithoutBankConflicts) {
  if (!ECC2K_CLMAD) GTEST_SKIP() << "this build has no hybrid engine";
  expect_blocks_to_fit("hybrid", 512, {{80, 9}, {86, 5}, {90, 12}});
  expect_no_conflicts("hybrid", "ecc2k-130");
}

TEST(Cards, RunHybridLeanWithTwelveWarpsIn99KiBWithoutBankConflicts) {
  if (!ECC2K_CLMAD) GTEST_SKIP() << "this build has no hybrid engine";
  expect_blocks_to_fit("hybrid-lean", 512, {{86, 12}, {120, 12}});
  expect_no_conflicts("hybrid-lean", "ecc2k-130");
}

TEST(Cards, GetTheEngineWithTheLowerFloorIfItWalksTheField) {
  for (const int architecture : {75, 80, 86, 87, 89, 90, 100, 103, 120, 121}) {
    const ScopedSettings card({.devices = {architecture}});
    const bool has_hybrid = ECC2K_CLMAD && architecture > 75;
    const bool wide_clmad = architecture == 80 || (architecture >= 90 && architecture <= 103);
    const char* hybrid = wide_clmad ? "hybrid" : "hybrid-lean";
    EXPECT_EQ(EngineChoice::from({}, 131).name(), has_hybrid ? hybrid : "bitsliced") << architecture;
    EXPECT_EQ(EngineChoice::from({}, 89).name(), has_hybrid ? hybrid : "cpu") << architecture;
  }
}

TEST(Cards, ThatAreTooOldArePassedOver) {
  const ScopedSettings cards({.devices = {70, 75}});
  EXPECT_EQ(EngineChoice::from({}, 131).hardware(), kernels::find_devices().devices.at(1).uuid);
  EXPECT_TRUE(fails_with(ExitCode::kNoDevice, "needs sm_75", [] { EngineChoice::from({.device = 0}, 131); }));
  EXPECT_TRUE(fails_with(ExitCode::kNoDevice, "needs sm_80", [] { EngineChoice::from({.name = "hybrid"}, 131); }));
  EXPECT_TRUE(fails_with(ExitCode::kNoDevice, "no GPU 2", [] { EngineChoice::from({.device = 2}, 131); }));
}

// Selecting a real card opens a context on it, and the last one selected stays current.
TEST(Cards, ThatAreNotWantedAreNotSelected) {
  const ScopedSettings cards({.devices = {90, 90, 90}});
  for (const std::optional<int> wanted : {std::optional<int>(), std::optional(1)}) {
    EngineChoice::from({.device = wanted}, 131);
    int current = -1;
    ASSERT_EQ(cudaGetDevice(&current), cudaSuccess);
    EXPECT_EQ(current, wanted.value_or(0));
  }
}

TEST(Cards, LeaveOtherFieldsAndEmptyMachinesToTheCpu) {
  EXPECT_EQ(EngineChoice::from({}, 23).name(), "cpu");
  const ScopedSettings none({.devices = {}});
  EXPECT_EQ(EngineChoice::from({}, 131).name(), "cpu");
}

TEST(Cards, ReportAFaultAndCanThenBeReleased) {
  const ScopedSettings card({});
  const Campaign campaign(load_instance("practice-53"));
  const auto engine = EngineChoice::from({}, 83).make(campaign, 1);
  EXPECT_TRUE(fails_with(ExitCode::kNoDevice, "CUDA failed", [&] {
    bitsliced::launch_walks(83, {}, {}, {1, 1}, 1, 1, {});
    engine->advance(1);
  }));
}

TEST(Streams, RunWithoutAFaultOrAConflictAndAreNotTimedOnTheEmulator) {
  const ScopedSettings card({});
  const kernels::DeviceArray<kernels::StreamResult> results(kernels::kStreamThreads);
  kernels::launch_lop3_stream(1, results.data());
  kernels::launch_shared_stream(1, results.data());
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(emulator::statistics("shared_stream").shared_requests, 32 * (8 + kernels::kTripInstructions));
  EXPECT_EQ(emulator::statistics("shared_stream").bank_conflicts, 0);
  EXPECT_FALSE(kernels::measure_pipe_rates(kernels::find_devices().devices.at(0)).lop3);
}

TEST(Geometry, WorthTryingIsTheLargestAndTheNextThatLoadTheSchedulersAlike) {
  const kernels::Tuning tuning = {.max_warps = 16};
  EXPECT_EQ(kernels::warp_counts(tuning, 99), (std::vector{16, 12, 8}));
  EXPECT_EQ(kernels::warp_counts(tuning, 9), (std::vector{9, 8}));
  EXPECT_EQ(kernels::warp_counts(tuning, 3), (std::vector{3}));
  EXPECT_EQ(kernels::capped(tuning, 12).max_warps, 12);
  EXPECT_EQ(kernels::capped(tuning, 20).max_warps, 16);
}

TEST(Geometry, SpreadsFewWarpsOverTheMultiprocessors) {
  const auto fit = [](std::size_t warps) {
    const kernels::Geometry geometry = kernels::fit_geometry(kernels::kHybridTuning, 132, 13, warps);
    return std::pair(geometry.blocks, geometry.warps_per_block);
  };
  EXPECT_EQ(fit(1), std::pair(1, 1));
  EXPECT_EQ(fit(132), std::pair(132, 1));
  EXPECT_EQ(fit(133), std::pair(67, 2));
  EXPECT_EQ(fit(kAnyNumberOfWalks), std::pair(132, 12));
}

}  // namespace
}  // namespace ecc2k
