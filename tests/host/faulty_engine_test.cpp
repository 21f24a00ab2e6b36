// The checks that stand between a faulty engine and a report.
#include <gtest/gtest.h>

#include "common/instance_file.hpp"
#include "host/daemon/known_answers.hpp"
#include "host/reference_engine.hpp"
#include "host/runner.hpp"
#include "host/self_test.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/vectors.hpp"

namespace ecc2k {
namespace {

using Fault = std::function<void(const Campaign&, Walk&)>;

/// The cpu engine, with a fault in each walk that it hands out.
class FaultyEngine final : public Engine {
 public:
  FaultyEngine(const Campaign& campaign, std::size_t max_walks, Fault fault)
      : campaign_(campaign),
        sound_(EngineChoice::from({.name = "cpu", .threads = 2}, campaign.instance().m()).make(campaign, max_walks)),
        fault_(std::move(fault)) {}

  std::string description() const override { return "faulty"; }
  std::size_t capacity() const override { return sound_->capacity(); }
  std::size_t size() const override { return sound_->size(); }
  void start(std::span<const Seed> seeds) override { sound_->start(seeds); }
  void load(std::span<const Walk> walks) override { sound_->load(walks); }
  std::vector<Walk> save() const override { return spoil(sound_->save()); }
  std::vector<Walk> sample(std::uint32_t stride, std::uint32_t first) const override {
    return spoil(sound_->sample(stride, first));
  }
  Harvest advance(std::uint32_t launch) override {
    Harvest harvest = sound_->advance(launch);
    harvest.finished = spoil(harvest.finished);
    return harvest;
  }

 private:
  std::vector<Walk> spoil(std::vector<Walk> walks) const {
    for (Walk& walk : walks) fault_(campaign_, walk);
    return walks;
  }

  const Campaign& campaign_;
  std::unique_ptr<Engine> sound_;
  Fault fault_;
};

EngineFactory with_fault(const Fault& fault) {
  return [fault](const Campaign& campaign, std::size_t max_walks) {
    return std::make_unique<FaultyEngine>(campaign, max_walks, fault);
  };
}

void no_fault(const Campaign& /*campaign*/, Walk& /*walk*/) {}
void flip_y(const Campaign& /*campaign*/, Walk& walk) { walk.point.y.flip(3); }
void miscount(const Campaign& /*campaign*/, Walk& walk) { ++walk.steps; }
void stray(const Campaign& campaign, Walk& walk) { walk.point = campaign.step(walk.point, 4); }

TEST(SelfTest, PassesASoundEngineOnEveryField) {
  for (const std::string& name : known_answer_instances()) {
    const Campaign campaign(load_instance(name));
    EXPECT_NO_THROW(test_known_answers(with_fault(no_fault), campaign.instance())) << name;
    EXPECT_NO_THROW(test_against_reference(with_fault(no_fault), campaign)) << name;
  }
}

TEST(SelfTest, CatchesEachKindOfFault) {
  const Campaign campaign(load_instance("ecc2k-130"));
  for (const Fault fault : {flip_y, miscount, stray}) {
    EXPECT_TRUE(fails_with(ExitCode::kCheckFailed, "faulty failed its self-test",
                           [&] { test_known_answers(with_fault(fault), campaign.instance()); }));
    EXPECT_TRUE(fails_with(ExitCode::kCheckFailed, "faulty failed its self-test",
                           [&] { test_against_reference(with_fault(fault), campaign); }));
  }
}

TEST(SelfTest, HoldsAnEngineAndItsHashToTheServersAnswers) {
  // At this cutoff some of the walks end within the launch, and some go on.
  const Campaign campaign(load_instance("ecc2k-130"), 56);
  protocol::KnownAnswers answers{campaign.fingerprint(), 16};
  for (Seed seed = 0; seed < 8; ++seed) {
    const Walk walk = *walk_by_reference(campaign, {seed, 0, campaign.start(seed)}, answers.launch);
    answers.walks.push_back({walk, campaign.hash(walk.point)});
  }
  const auto fails = [&](const Fault& fault) {
    return fails_with(ExitCode::kCheckFailed, "is not the server's",
                      [&] { test_against_server(with_fault(fault), campaign, answers); });
  };
  EXPECT_FALSE(fails(no_fault));
  for (const Fault fault : {flip_y, miscount, stray}) EXPECT_TRUE(fails(fault));
  answers.walks.back().hash ^= 1;
  EXPECT_TRUE(fails(no_fault));
}

TEST(SelfTest, CatchesAFaultInOnePartOfAFullEngine) {
  const EngineFactory make = with_fault([](const Campaign& campaign, Walk& walk) {
    if (walk.seed / 512 == 6) stray(campaign, walk);
  });
  const Campaign campaign(load_instance("ecc2k-130"));
  EXPECT_TRUE(fails_with(ExitCode::kCheckFailed, "not the reference's",
                         [&] { test_against_reference(make, campaign, kAnyNumberOfWalks); }));
}

TEST(SelfTest, UsesTheCampaignsOwnFieldAndCurve) {
  for (const std::string& name : known_answer_instances()) {
    const Instance instance = load_instance(name).planted(2);
    test_known_answers(with_fault([&](const Campaign& tested, Walk&) { EXPECT_EQ(tested.instance().name, name); }),
                       instance);
  }
}

std::vector<Report> run_to_the_end(Runner& runner, SeedRange range) {
  std::vector<Report> reports;
  for (SeedQueue seeds(range); !seeds.empty() || !runner.idle();) {
    std::ranges::copy(runner.step(seeds), std::back_inserter(reports));
  }
  std::ranges::sort(reports);
  return reports;
}

TEST(Runner, WalksMoreSeedsThanTheEngineHolds) {
  const auto [campaign, seeds, reports] = vectors::walks("practice-21");
  FaultyEngine engine(campaign, 5, no_fault);
  Runner runner(campaign, engine);
  EXPECT_EQ(run_to_the_end(runner, {0, 63}), reports);
  EXPECT_EQ(runner.totals().points, reports.size());
  EXPECT_EQ(runner.totals().abandoned, 64 - reports.size());
  EXPECT_EQ(runner.totals().iterations, runner.totals().finished_steps + 100 * runner.totals().abandoned);
}

TEST(Runner, ChecksLargeHarvestsWhole) {
  const Campaign campaign(load_instance("practice-39"), 40);
  const auto engine = EngineChoice::from({.name = "cpu", .threads = 1}, 41).make(campaign, 1999);
  Runner runner(campaign, *engine);
  const std::vector<Report> reports = run_to_the_end(runner, {0, 2599});
  ASSERT_EQ(reports.size(), 2600);
  for (Seed seed = 0; seed < reports.size(); ++seed) {
    ASSERT_EQ(reports[seed], (Report{seed, campaign.hash(campaign.start(seed)), 0}));
  }
}

TEST(Runner, ReportsNoBadPoint) {
  const Campaign campaign(load_instance("practice-39"), 12);
  for (const Fault fault : {flip_y, stray}) {
    FaultyEngine engine(campaign, 64, fault);
    Runner runner(campaign, engine);
    EXPECT_TRUE(fails_with(ExitCode::kCheckFailed, "faulty", [&] { run_to_the_end(runner, {0, 63}); }));
    EXPECT_EQ(runner.totals().points, 0);
  }
}

TEST(Runner, SizesLaunchesToTheirTime) {
  EXPECT_EQ(next_launch(100, 0.125, 0.03125, 1000), 25);
  EXPECT_EQ(next_launch(100, 0, 0.1, 1000), 800);
  EXPECT_EQ(next_launch(500, 0.01, 0.1, 1000), 1000);
  EXPECT_EQ(next_launch(1, 9, 0.1, 1000), 1);
}

TEST(Audits, PassWalksThatGoOnEndOrAreAbandonedAndCatchAnyOtherFate) {
  const Campaign campaign(load_instance("practice-39"), 16, 9);
  FaultyEngine engine(campaign, 1000, no_fault);
  Runner runner(campaign, engine);
  SeedQueue seeds({0, ~Seed{0}});
  Audit audit;
  for (int round = 0; round < 20; ++round) {
    runner.step(seeds, round % 3 == 0 ? nullptr : &audit);
    ASSERT_NO_THROW(audit.check(campaign));
  }
  ASSERT_GE(audit.before.size(), 64);
  ASSERT_GT(runner.totals().abandoned, 0);
  for (const Fault fault : {flip_y, miscount, stray}) {
    Audit spoiled = audit;
    for (Walk& walk : spoiled.after) fault(campaign, walk);
    EXPECT_TRUE(fails_with(ExitCode::kCheckFailed, "the walk from seed", [&] { spoiled.check(campaign); }));
  }
  audit.after.clear();
  EXPECT_TRUE(fails_with(ExitCode::kCheckFailed, "other steps", [&] { audit.check(campaign); }));
}

TEST(Runner, WastesUnderOnePercentOnFrozenSlots) {
  for (const char* name : {"ecc2k-130", "practice-81", "practice-65", "practice-59"}) {
    const Campaign campaign(load_instance(name));
    EXPECT_LT(longest_launch(campaign) / 2.0 / campaign.mean_walk_length(), 0.01) << name;
    EXPECT_LT(longest_launch(campaign, true) * 1.5 / campaign.mean_walk_length(), 0.01) << name;
  }
}

}  // namespace
}  // namespace ecc2k
