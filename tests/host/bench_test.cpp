// What `bench` checks and works out. No test judges a speed.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "common/instance_file.hpp"
#include "host/bench/result.hpp"
#include "tests/support/helpers.hpp"

namespace ecc2k::bench {
namespace {

/// The cpu engine, which claims `factor` times its steps.
class BoastingEngine final : public Engine {
 public:
  BoastingEngine(const Campaign& campaign, std::size_t max_walks, std::uint64_t factor)
      : sound_(EngineChoice::from({.name = "cpu", .threads = 1}, campaign.instance().m()).make(campaign, max_walks)),
        factor_(factor) {}

  std::string description() const override { return "boaster"; }
  std::size_t capacity() const override { return sound_->capacity(); }
  std::size_t size() const override { return sound_->size(); }
  void start(std::span<const Seed> seeds) override { sound_->start(seeds); }
  void load(std::span<const Walk> walks) override { sound_->load(walks); }
  std::vector<Walk> save() const override { return sound_->save(); }
  std::vector<Walk> sample(std::uint32_t stride, std::uint32_t first) const override {
    return sound_->sample(stride, first);
  }
  Harvest advance(std::uint32_t launch) override {
    Harvest harvest = sound_->advance(launch);
    harvest.iterations *= factor_;
    return harvest;
  }

 private:
  std::unique_ptr<Engine> sound_;
  std::uint64_t factor_;
};

/// A single launch of all 2,048 walks finds hundreds of points at the cutoff that so short a run chooses, so no machine
/// is too slow for these tests.
Rate measure_boaster(const Campaign& campaign, std::uint64_t factor) {
  const EngineFactory make = [factor](const Campaign& walked, std::size_t /*max_walks*/) {
    return std::make_unique<BoastingEngine>(walked, 2048, factor);
  };
  return measure_rate(campaign, make(campaign, 0), make, 0.01);
}

TEST(Bench, PassesASoundEngineAndRaisesTheCutoffOnlyForItsCheck) {
  const Rate rate = measure_boaster(Campaign(load_instance("ecc2k-130")), 1);
  EXPECT_LT(rate.totals.points, 9);
  EXPECT_GT(rate.yield.cutoff, 34);
  EXPECT_GT(rate.yield.points, 100);
  EXPECT_GT(rate.samples.front(), 0);
  EXPECT_LE(rate.samples.front(), rate.per_second());
  EXPECT_GE(rate.samples.back(), rate.per_second());
}

TEST(Bench, FailsAnEngineThatOverstatesItsStepsAtAnyCutoff) {
  for (const int cutoff : {34, 62}) {
    const Campaign campaign(load_instance("ecc2k-130"), cutoff);
    EXPECT_TRUE(fails_with(ExitCode::kCheckFailed, "rate is false", [&] { measure_boaster(campaign, 3); })) << cutoff;
  }
}

TEST(Yield, AllowsSixAndAHalfDeviationsEitherWay) {
  const Campaign campaign(load_instance("ecc2k-130"));
  const auto check = [&](double expected, std::uint64_t points) {
    const auto iterations = static_cast<std::uint64_t>(expected * campaign.mean_walk_length());
    return check_yield(campaign, {.iterations = iterations, .points = points}, "it");
  };
  for (const std::uint64_t points : {9360, 10000, 10650}) EXPECT_NEAR(check(10000, points).tolerance, 0.0655, 0.0001);
  for (const std::uint64_t points : {0, 9340, 10670}) EXPECT_THROW(check(10000, points), Error) << points;
  for (const std::uint64_t points : {0, 4, 20}) EXPECT_FALSE(check(4, points).conclusive());
  EXPECT_FALSE(check(0, 0).conclusive());
  EXPECT_THROW(check(22, 0), Error);
}

TEST(Yield, IsNeverConclusiveWhereWalksSoonMerge) {
  const Campaign campaign(load_instance("practice-21"), 6);
  EXPECT_FALSE(check_yield(campaign, {.iterations = 1'000'000'000, .points = 13'000'000}, "it").conclusive());
}

TEST(Yield, IsNeverConclusiveWhereEveryPointIsDistinguished) {
  const Campaign campaign(load_instance("practice-81"), 82);
  EXPECT_FALSE(check_yield(campaign, {.points = 1'000'000}, "it").conclusive());
}

TEST(Yield, ChoosesTheLowestCutoffThatGivesEnoughPoints) {
  const Campaign campaign(load_instance("ecc2k-130"));
  EXPECT_EQ(cutoff_for_yield(campaign, 1e12, 0.05), 34);
  EXPECT_EQ(cutoff_for_yield(campaign, 1e7, 0.05), 48);
  EXPECT_EQ(cutoff_for_yield(campaign, 0, 0.05), 64);
}

TEST(Limit, IsThatOfTheBusiestPipeAndNeedsTheRateOfEachThatIsUsed) {
  const std::optional<Limit> limit = limit_of_pipes({320, 180, 64}, {64, 30, 32}, 6e9);
  ASSERT_TRUE(limit);
  EXPECT_DOUBLE_EQ(limit->iterations_per_second, 1e9);
  EXPECT_TRUE(limit->bound_by.starts_with("the CLMAD"));
  EXPECT_DOUBLE_EQ(limit_of_pipes({320, 0, 64}, {64, {}, 32}, 6e9)->iterations_per_second, 1.2e9);
  EXPECT_FALSE(limit_of_pipes({320, 180, 64}, {64, {}, 32}, 6e9));
}

TEST(NtlBaseline, IsRefusedIfItsStepsAreNotTheReferences) {
  struct Standing final : NtlWalks {
    explicit Standing(const NtlSetup& setup) : points(setup.points) {}
    void step() override {}
    NtlPoint point(std::size_t walk) const override { return points.at(walk); }
    std::vector<NtlPoint> points;
  };
  const NtlModule module{
      "", [](const NtlSetup& setup) -> std::unique_ptr<NtlWalks> { return std::make_unique<Standing>(setup); }};
  const Campaign campaign(load_instance("ecc2k-130"));
  EXPECT_TRUE(fails_with(ExitCode::kCheckFailed, "other steps", [&] { measure_ntl(module, campaign, 0); }));
}

TEST(BenchResult, GivesAGpusSharesAndYears) {
  const Campaign campaign(load_instance("ecc2k-130"));
  const Result result{.engine = "hybrid",
                      .hardware = Result::Hardware::kGpu,
                      .rate = {.seconds = 4,
                               .processor_seconds = 0.02,
                               .core_hertz = 3e9,
                               .totals = {.iterations = 120'000'000'000, .walk_seconds = 3.98},
                               .samples = {28e9, 29e9, 31e9, 32e9}},
                      .limit = Limit{40e9, "a pipe"}};
  const std::string text = to_text(campaign, result);
  for (const char* part : {"30 G, of 4 samples from 28 G to 32 G", "75.0% of the 40 G", "walked 99.50%",
                           "0.5% of a core", "2.28 GPU-years"}) {
    EXPECT_NE(text.find(part), std::string::npos) << part << " is not in " << text;
  }
  const auto document = nlohmann::json::parse(to_json(campaign, result));
  EXPECT_EQ(document.at("gpu_walking_share"), 0.995);
  EXPECT_EQ(document.at("host_core_share"), 0.005);
  EXPECT_EQ(document.at("limit").at("share"), 0.75);
  EXPECT_TRUE(document.at("cycles").is_null());
}

TEST(BenchResult, CountsCyclesAndTheBaselinesRatioCoreForCore) {
  const Campaign campaign(load_instance("ecc2k-130"));
  const Result result{.engine = "cpu",
                      .hardware = Result::Hardware::kCpu,
                      .rate = {.seconds = 4,
                               .processor_seconds = 8,
                               .core_hertz = 3e9,
                               .totals = {.iterations = 200'000'000},
                               .samples = {50e6}},
                      .baseline = NtlBaseline{500e3, "NTL"}};
  EXPECT_NE(to_text(campaign, result).find("120.0 an iteration, at a measured clock of 3.00 GHz"), std::string::npos);
  const auto document = nlohmann::json::parse(to_json(campaign, result));
  EXPECT_EQ(document.at("cycles").at("per_iteration"), 120);
  EXPECT_EQ(document.at("baseline").at("ratio"), 50);
}

}  // namespace
}  // namespace ecc2k::bench
