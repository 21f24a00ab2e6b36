#include "tests/host/engine_contract.hpp"

#include <numeric>

#include "common/error.hpp"
#include "common/instance_file.hpp"
#include "common/replay.hpp"
#include "tests/support/vectors.hpp"

namespace ecc2k {

void EngineContract::SetUp() {
  try {
    choice_ = EngineChoice::from(GetParam(), 131);
  } catch (const Error& error) {
    if (error.code() != ExitCode::kNoDevice) throw;
    GTEST_SKIP() << error.what();
  }
}

namespace {

struct Result {
  std::vector<Report> reports;
  std::vector<Seed> abandoned;
  std::uint64_t iterations = 0;

  void add(const Campaign& campaign, const Harvest& harvest) {
    for (const Walk& walk : harvest.finished) reports.push_back(campaign.report(walk));
    abandoned.insert(abandoned.end(), harvest.abandoned.begin(), harvest.abandoned.end());
    iterations += harvest.iterations;
    std::ranges::sort(reports);
    std::ranges::sort(abandoned);
  }
};

Result finish(const Campaign& campaign, Engine& engine, std::uint32_t launch, Result result = {}) {
  for (std::uint64_t steps = 0; engine.size() > 0 && steps <= campaign.max_steps(); steps += launch) {
    result.add(campaign, engine.advance(launch));
  }
  EXPECT_EQ(engine.size(), 0) << "walks outlived their limit";
  return result;
}

std::vector<Seed> seeds_from(Seed first, std::size_t count) {
  std::vector<Seed> seeds(count);
  std::iota(seeds.begin(), seeds.end(), first);
  return seeds;
}

std::vector<Report> replayed(const Campaign& campaign, const std::vector<Seed>& seeds) {
  std::vector<Report> reports;
  for (const Seed seed : seeds) {
    if (const auto walk = replay(campaign, seed)) reports.push_back(walk->report);
  }
  return reports;
}

std::vector<Walk> sorted(std::vector<Walk> walks) {
  std::ranges::sort(walks, {}, &Walk::seed);
  return walks;
}

TEST_P(EngineContract, ReproducesTheVectorsAndCountsItsSteps) {
  for (const std::string& name : vectors::kWalked) {
    const auto [campaign, seeds, reports] = vectors::walks(name);
    if (!supports(campaign)) continue;
    const auto engine = make(campaign);
    engine->start(seeds);
    const Result result = finish(campaign, *engine, 37);
    EXPECT_EQ(result.reports, reports) << name;
    EXPECT_EQ(result.abandoned.size(), seeds.size() - reports.size()) << name;
    std::uint64_t steps = result.abandoned.size() * campaign.max_steps();
    for (const Report& report : reports) steps += report.steps;
    EXPECT_EQ(result.iterations, steps) << name;
  }
}

TEST_P(EngineContract, FollowsTheTraceStepByStep) {
  const Campaign campaign(load_instance("ecc2k-130"));
  const auto engine = make(campaign, 1);
  engine->start(seeds_from(0, 1));
  std::uint64_t steps = 0;
  for (const auto& step : vectors::trace()) {
    ASSERT_EQ(engine->save(), (std::vector<Walk>{{0, steps++, step.point}}));
    engine->advance(1);
  }
}

TEST_P(EngineContract, ReachesAPointOfWeight34) {
  const Campaign campaign(load_instance("ecc2k-130"), 34, 3000);
  const Report expected = vectors::reports("walks-ecc2k-130-cutoff-34.txt").at(1);
  const auto engine = make(campaign, 1);
  // A walk costs most engines as much as 512, so the reference takes it most of the way.
  const auto reference = EngineChoice::reference().make(campaign, 1);
  reference->start({&expected.seed, 1});
  reference->advance(expected.steps - 100);
  engine->load(reference->save());
  EXPECT_EQ(finish(campaign, *engine, 64).reports, std::vector{expected});
}

TEST_P(EngineContract, GivesTheSameWalksForAnyLaunch) {
  const auto [name, cutoff] = smallest();
  const Campaign campaign(load_instance(name), cutoff, 60);
  const std::vector<Seed> seeds = seeds_from(0, 64);
  const auto engine = make(campaign);
  for (const std::uint32_t launch : {1, 2, 60, 61, 300}) {
    engine->start(seeds);
    EXPECT_EQ(finish(campaign, *engine, launch).reports, replayed(campaign, seeds)) << launch;
  }
}

// Seed 7 ends after 6 steps.
TEST_P(EngineContract, TestsThePointAtTheStepLimitAndNoneAfter) {
  for (const std::uint64_t limit : {0, 5, 6}) {
    const Campaign campaign(load_instance("ecc2k-130"), 50, limit);
    const auto engine = make(campaign, 1);
    for (const std::uint32_t launch : {1, 6, 7, 20}) {
      engine->start(seeds_from(7, 1));
      const Result result = finish(campaign, *engine, launch);
      EXPECT_EQ(result.reports.size(), limit == 6 ? 1 : 0) << limit << " " << launch;
      EXPECT_EQ(result.abandoned.size(), limit == 6 ? 0 : 1) << limit << " " << launch;
      EXPECT_EQ(result.iterations, limit);
    }
  }
}

TEST_P(EngineContract, HonoursAnyCutoffAndTestsTheStart) {
  const std::vector<Seed> seeds = seeds_from(~Seed{0} - 63, 64);
  for (const int cutoff : {63, 64, 65, 127, 128, 130}) {
    const Campaign campaign(load_instance("ecc2k-130"), cutoff);
    const auto engine = make(campaign);
    engine->start(seeds);
    const Result result = finish(campaign, *engine, 4);
    EXPECT_EQ(result.reports, replayed(campaign, seeds)) << cutoff;
    EXPECT_GT(std::ranges::count(result.reports, 0, &Report::steps), 0);
  }
}

TEST_P(EngineContract, StartsWhenQIsAConjugateOfP) {
  const std::vector<Seed> seeds = seeds_from(0, 64);
  for (const char* name : {"ecc2k-130", "practice-53", "practice-39"}) {
    const Instance instance = load_instance(name);
    for (const Integer& k : {Integer(1), Integer(instance.order - 1), instance.lambda}) {
      const Campaign campaign(instance.planted(k));
      if (!supports(campaign)) continue;
      const auto engine = make(campaign);
      engine->start(seeds);
      const std::vector<Walk> walks = sorted(engine->save());
      ASSERT_EQ(walks.size(), seeds.size());
      for (const Walk& walk : walks) ASSERT_EQ(walk.point, campaign.start(walk.seed)) << name;
    }
  }
}

TEST_P(EngineContract, HandsBackAStartAtInfinityAndSparesItsNeighbours) {
  const auto [name, cutoff] = smallest();
  const Instance instance = load_instance(name);
  const Campaign campaign(instance.planted(instance.order - Campaign(instance).alpha(9)), cutoff);
  const std::vector<Seed> seeds = seeds_from(0, 64);
  const std::vector<Report> expected = replayed(campaign, seeds);
  ASSERT_EQ(expected.at(9), Report::at_infinity(9));

  const auto engine = make(campaign);
  engine->start(seeds);
  const std::vector<Walk> saved = engine->save();
  const Result direct = finish(campaign, *engine, 16);
  EXPECT_EQ(direct.reports, expected);
  engine->load(saved);
  const Result reloaded = finish(campaign, *engine, 16);
  EXPECT_EQ(reloaded.reports, expected);
  EXPECT_EQ(reloaded.iterations, direct.iterations);
}

TEST_P(EngineContract, TradesWalksWithTheReference) {
  const auto [campaign, seeds, reports] = vectors::walks("practice-81");
  const auto first = make(campaign);
  const auto reference = EngineChoice::reference().make(campaign, 64);
  const auto last = make(campaign, 600);
  Result result;
  first->start(seeds);
  result.add(campaign, first->advance(10));
  reference->load(first->save());
  result.add(campaign, reference->advance(10));
  last->load(reference->save());
  EXPECT_EQ(sorted(last->save()), sorted(reference->save()));
  EXPECT_EQ(finish(campaign, *last, 50, result).reports, reports);
}

TEST_P(EngineContract, SamplesEachWalkInOnePlaceThatItKeeps) {
  const Campaign campaign(load_instance("ecc2k-130"));
  const auto engine = make(campaign);
  engine->start(seeds_from(0, 64));
  const auto seeds_at = [&](std::uint32_t first) {
    std::vector<Seed> seeds;
    for (const Walk& walk : sorted(engine->sample(5, first))) seeds.push_back(walk.seed);
    return seeds;
  };
  const std::vector<Seed> before = seeds_at(3);
  engine->advance(2);
  EXPECT_EQ(seeds_at(3), before);
  EXPECT_LT(before.size(), 20);
  std::vector<Walk> all;
  for (std::uint32_t first = 0; first < 5; ++first)
    std::ranges::copy(engine->sample(5, first), std::back_inserter(all));
  EXPECT_EQ(sorted(all), sorted(engine->save()));
}

TEST_P(EngineContract, CountsStepsPast32Bits) {
  const std::uint64_t earlier = (std::uint64_t{1} << 40) - 3;
  const Campaign campaign(load_instance("ecc2k-130"), 50, kLargestStepLimit);
  const auto engine = make(campaign, 1);
  engine->load(std::vector<Walk>{{7, earlier, campaign.start(7)}});
  EXPECT_EQ(engine->advance(10).finished.at(0).steps, earlier + 6);
}

TEST_P(EngineContract, RefillsSlotsWhileOtherWalksGoOn) {
  const Campaign campaign(load_instance("practice-53"), 35, 30);
  const auto engine = make(campaign, 50);
  Result result;
  Seed next = 0;
  while (next < 300) {
    const std::vector<Seed> seeds = seeds_from(next, engine->room());
    engine->start(seeds);
    next += seeds.size();
    result.add(campaign, engine->advance(5));
  }
  EXPECT_EQ(finish(campaign, *engine, 5, result).reports, replayed(campaign, seeds_from(0, next)));
}

// Walks come in by both doors, in two lots each, while a launch is queued.
TEST_P(EngineContract, LosesAndRepeatsNothingWhenItAdvancesAhead) {
  const Campaign campaign(load_instance("practice-53"), 37, 12);
  const auto engine = make(campaign, 40);
  Result result;
  Seed next = 0;
  for (std::uint32_t round = 0; next < 120; ++round) {
    for (const std::size_t share : {4, 3, 2, 1}) {
      const std::vector<Seed> seeds = seeds_from(next, engine->room() / share);
      next += seeds.size();
      if (share > 2) engine->start(seeds);
      for (const Seed seed : share > 2 ? std::vector<Seed>() : seeds) {
        engine->load(std::vector<Walk>{{seed, 0, campaign.start(seed)}});
      }
    }
    result.add(campaign, engine->advance_ahead(1 + round % 5));
  }
  if (engine->overlaps()) {
    EXPECT_THROW(engine->save(), std::logic_error);
    EXPECT_THROW(engine->advance(1), std::logic_error);
  }
  result.add(campaign, engine->drain());
  EXPECT_EQ(engine->drain().iterations, 0);

  std::uint64_t steps = result.abandoned.size() * campaign.max_steps();
  for (const Report& report : result.reports) steps += report.steps;
  for (const Walk& walk : engine->save()) steps += walk.steps;
  EXPECT_EQ(result.iterations, steps);
  result = finish(campaign, *engine, 5, result);
  EXPECT_EQ(result.reports, replayed(campaign, seeds_from(0, next)));
  EXPECT_EQ(result.reports.size() + result.abandoned.size(), next);
}

TEST_P(EngineContract, WalksEverySlotWhenFull) {
  const Campaign campaign(load_instance("ecc2k-130"), 58, 3);
  const auto engine = make(campaign, kAnyNumberOfWalks);
  const std::vector<Seed> seeds = seeds_from(0, engine->capacity());
  engine->start(seeds);
  EXPECT_EQ(engine->room(), 0);
  const Result result = finish(campaign, *engine, 2);
  EXPECT_EQ(result.reports.size() + result.abandoned.size(), seeds.size());

  // Every report has been checked against the curve. A sample from all over the engine is also replayed.
  for (Seed seed = 0; seed < seeds.size(); seed += seeds.size() / 500 + 1) {
    const std::optional<Replay> walk = replay(campaign, seed);
    ASSERT_TRUE(walk ? std::ranges::binary_search(result.reports, walk->report)
                     : std::ranges::binary_search(result.abandoned, seed))
        << seed;
  }
}

TEST_P(EngineContract, RefusesTooManyWalksAndEmptyLaunches) {
  const Campaign campaign(load_instance(smallest().first));
  const auto engine = make(campaign, 3);
  EXPECT_EQ(engine->capacity(), 3);
  engine->start({});
  engine->load({});
  EXPECT_EQ(engine->advance(2).iterations, 0);
  engine->start(seeds_from(0, 2));
  EXPECT_THROW(engine->start(seeds_from(2, 2)), std::length_error);
  EXPECT_THROW(engine->load(engine->save()), std::length_error);
  EXPECT_THROW(engine->advance(0), std::invalid_argument);
  EXPECT_EQ(engine->size(), 2);
}

}  // namespace
}  // namespace ecc2k
