// The work of a search, against the prediction. Losing the negation gain costs √2, and the Frobenius gain √m.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <format>
#include <iostream>
#include <map>
#include <numbers>
#include <random>

#include "common/instance_file.hpp"
#include "common/replay.hpp"
#include "common/statistics.hpp"
#include "host/collision_table.hpp"
#include "host/engine_choice.hpp"

namespace ecc2k {
namespace {

/// The work of one solve deviates by 52% of the mean, so the mean of these by 2.3%.
constexpr std::size_t kSolves = 500;
/// Walks of about 900 steps: their starts cost little, and the tail after two have merged is under 1% of the work.
constexpr int kCutoff = 10;
/// A sound search passes so many times the expected work with a chance of e^-700.
constexpr double kHopeless = 30;

/// One search, which counts its walks in the order of their seeds, as if each began when the last had ended. In the
/// order of finishing, short walks would come first, and those in flight at the collision would bias the count.
class PlantedSolve {
 public:
  PlantedSolve(const Instance& instance, const Integer& k, Seed first)
      : campaign_(instance.planted(k), kCutoff), next_to_start_(first), next_to_count_(first) {}

  /// The steps of finished walks, up to the one that gave k.
  double work() const { return work_; }
  const std::optional<Integer>& k() const { return k_; }

  Walk start() {
    const Seed seed = next_to_start_++;
    return {seed, 0, campaign_.start(seed)};
  }
  void finish(const Walk& walk) { end(walk.seed, campaign_.report(walk)); }
  void abandon(Seed seed) { end(seed, std::nullopt); }

 private:
  void end(Seed seed, const std::optional<Report>& report) {
    waiting_.emplace(seed, report);
    while (!k_ && waiting_.contains(next_to_count_)) {
      if (const std::optional<Report> next = waiting_.extract(next_to_count_++).mapped()) count(*next);
    }
  }

  void count(const Report& report) {
    work_ += static_cast<double>(report.steps);
    for (const Seed partner : table_.add(report)) {
      const Resolution resolution = resolve(campaign_, replay(campaign_, partner), replay(campaign_, report.seed));
      if (resolution.k) k_ = resolution.k;
    }
  }

  Campaign campaign_;
  Seed next_to_start_;
  Seed next_to_count_;
  std::map<Seed, std::optional<Report>> waiting_;
  CollisionTable table_;
  double work_ = 0;
  std::optional<Integer> k_;
};

TEST(PlantedSolves, TakeThePredictedWork) {
  const Instance instance = load_instance("practice-39");
  const double expected = 1.07 * std::sqrt(std::numbers::pi * 0x800008CE1F / (4 * 41));
  ASSERT_NEAR(expected_iterations(instance), expected, 1);

  // The upper half of a seed is its solve's number.
  std::mt19937_64 random(39);
  std::vector<Integer> planted;
  std::deque<PlantedSolve> solves;
  std::deque<PlantedSolve*> turns;
  for (Seed i = 0; i < kSolves; ++i) {
    planted.emplace_back(1 + random() % (instance.order - 1));
    turns.push_back(&solves.emplace_back(instance, planted.back(), i << 32));
  }

  // A step does not depend on Q, so all solves share one engine, and keep it full.
  const Campaign campaign(instance, kCutoff);
  const auto engine = EngineChoice::from({.name = "cpu", .threads = 1}, instance.m()).make(campaign, 1024);
  while (!turns.empty()) {
    std::vector<Walk> starts;
    while (starts.size() < engine->room()) {
      starts.push_back(turns.front()->start());
      turns.push_back(turns.front());
      turns.pop_front();
    }
    engine->load(starts);
    const Harvest harvest = engine->advance(64);
    for (const Walk& walk : harvest.finished) solves.at(walk.seed >> 32).finish(walk);
    for (const Seed seed : harvest.abandoned) solves.at(seed >> 32).abandon(seed);
    ASSERT_LT(harvest.abandoned.size(), 10) << "walks do not reach distinguished points";
    std::erase_if(turns, [&](const PlantedSolve* solve) { return solve->k() || solve->work() > kHopeless * expected; });
  }

  double total = 0;
  for (std::size_t i = 0; i < kSolves; ++i) {
    ASSERT_EQ(solves[i].k(), planted[i]) << "solve " << i;
    total += solves[i].work();
  }
  const double mean = total / kSolves;
  std::cout << std::format("The mean work is {:.0f} steps, {:.3f} of the predicted {:.0f}\n", mean, mean / expected,
                           expected);
  EXPECT_NEAR(mean / expected, 1, 0.15);
}

}  // namespace
}  // namespace ecc2k
