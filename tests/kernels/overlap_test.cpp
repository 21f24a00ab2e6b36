// The order of the host's work and a card's.
#include <gtest/gtest.h>

#include "common/instance_file.hpp"
#include "common/replay.hpp"
#include "host/engine_choice.hpp"
#include "host/runner.hpp"
#include "tests/emulator/emulator.hpp"

namespace ecc2k {
namespace {

auto queued_walk_kernels() {
  return std::ranges::count_if(emulator::queued_kernels(),
                               [](const std::string& name) { return name.find("walk_kernel") != std::string::npos; });
}

// The emulator runs nothing until it is waited for, so a launch that is still queued was never waited for.
TEST(Overlap, ALaunchStaysQueuedThroughTheHostsWorkAndEveryWaitBlocks) {
  const emulator::ScopedSettings card({.checks = false});
  const Campaign campaign(load_instance("practice-53"), 36);
  const auto engine = EngineChoice::from({.device = 0}, 83).make(campaign, 64);
  Runner runner(campaign, *engine);
  SeedQueue seeds({0, 9999});
  Seed loaded = 10000;
  Audit audit;
  for (int round = 0; round < 9; ++round) {
    runner.step(seeds, round == 4 ? &audit : nullptr);
    ASSERT_EQ(queued_walk_kernels(), 1) << round;
    if (engine->room() < 2) continue;
    engine->load(std::vector<Walk>{{loaded, 0, campaign.start(loaded)}});
    ++loaded;
    ASSERT_EQ(queued_walk_kernels(), 1) << round;
  }
  engine->start(seeds.take(engine->room()));
  EXPECT_EQ(queued_walk_kernels(), 1);
  EXPECT_GT(loaded, 10000);
  EXPECT_GT(runner.totals().points, 0);
  EXPECT_GT(runner.totals().walk_seconds, 0);

  runner.flush();
  EXPECT_EQ(queued_walk_kernels(), 0);
  EXPECT_EQ(engine->save().size(), engine->size());
  EXPECT_GT(emulator::waits().blocking, 9);
  EXPECT_EQ(emulator::waits().spinning, 0);
}

// A late card shows a result that is read too soon, and an eager one a buffer that is used again too soon.
TEST(Overlap, KeepsReportsAuditsAndSavesExactWhetherTheCardIsLateOrEager) {
  const Campaign campaign(load_instance("practice-53"), 36, 20);
  std::vector<Report> expected;
  for (Seed seed = 0; seed < 200; ++seed) {
    if (const auto walk = replay(campaign, seed)) expected.push_back(walk->report);
  }
  for (const bool eager : {false, true}) {
    const emulator::ScopedSettings card({.checks = false, .eager = eager});
    const auto engine = EngineChoice::from({.device = 0}, 83).make(campaign, 64);
    Runner runner(campaign, *engine);
    const Runner::Totals& totals = runner.totals();
    SeedQueue seeds({0, 199});
    std::vector<Report> reports;
    for (int round = 1; !seeds.empty() || !runner.idle(); ++round) {
      Audit audit;
      std::ranges::copy(runner.step(seeds, round % 3 == 0 ? &audit : nullptr), std::back_inserter(reports));
      ASSERT_NO_THROW(audit.check(campaign));
      if (round % 5 != 0) continue;
      std::ranges::copy(runner.flush(), std::back_inserter(reports));
      std::uint64_t steps = totals.finished_steps + totals.abandoned * campaign.max_steps();
      for (const Walk& walk : engine->save()) steps += walk.steps;
      ASSERT_EQ(totals.iterations, steps);
      ASSERT_EQ(totals.points + totals.abandoned + engine->size() + seeds.count(200), 200);
    }
    std::ranges::sort(reports);
    EXPECT_EQ(reports, expected) << eager;
  }
}

TEST(Overlap, LoadsAndSavesMoreWalksThanAreStagedAtOnce) {
  const emulator::ScopedSettings card({.multiprocessors = 64, .checks = false});
  const Campaign campaign(load_instance("practice-53"));
  const auto engine = EngineChoice::from({.device = 0}, 83).make(campaign, 33000);
  std::vector<Walk> walks(33000, {0, 0, campaign.start(0)});
  for (Seed seed = 0; seed < walks.size(); ++seed) walks[seed].seed = walks[seed].steps = seed;
  engine->load(walks);
  EXPECT_TRUE(engine->save() == walks);
}

}  // namespace
}  // namespace ecc2k
