#include "host/tuning/measure.hpp"

#include <algorithm>

#include "common/instance_file.hpp"
#include "host/runner.hpp"
#include "host/self_test.hpp"

namespace ecc2k::tuning {
namespace {

/// As short as a desktop needs, and still hundreds of times what a launch costs.
constexpr double kTimedLaunchSeconds = 0.025;
constexpr std::size_t kFewestTimedLaunches = 3;
/// Of the time, while launches grow and clocks rise.
constexpr double kWarmingShare = 0.25;
constexpr std::uint32_t kAuditedSteps = 4;
/// Idle slots then take half as much from a rate as would break a tie.
constexpr std::size_t kSlotsPerIdleOne = 200;

/// Known answers take one warp. This looks at all of the geometry, and at the starts if no step has been taken.
void audit_one_launch(Engine& engine, const Campaign& campaign) {
  const std::uint32_t stride = sample_stride(engine.size());
  Audit audit{.steps = kAuditedSteps, .before = engine.sample(stride, 0)};
  for (Walk& walk : audit.before) {
    if (walk.steps == 0) walk.point = campaign.start(walk.seed);
  }
  audit.after = engine.advance(audit.steps).finished;
  std::ranges::copy(engine.sample(stride, 0), std::back_inserter(audit.after));
  audit.check(campaign);
}

std::optional<double> median_rate(Engine& engine, SeedQueue& seeds, double seconds,
                                  const std::function<bool()>& give_up) {
  std::vector<double> rates;
  std::uint32_t steps = 1;
  for (const Stopwatch all; all.seconds() < seconds || rates.size() < kFewestTimedLaunches;) {
    if (give_up()) return std::nullopt;
    // Seldom, so that the cost of starts does not reach the median.
    if (engine.room() > engine.capacity() / kSlotsPerIdleOne) engine.start(seeds.take(engine.room()));
    const bool warm = all.seconds() >= kWarmingShare * seconds;
    const Stopwatch launch;
    const auto iterations = static_cast<double>(engine.advance(steps).iterations);
    const double taken = launch.seconds();
    if (warm) rates.push_back(iterations / taken);
    steps = next_launch(steps, taken, kTimedLaunchSeconds, Engine::kLongestLaunch);
  }
  std::ranges::sort(rates);
  return rates[rates.size() / 2];
}

std::optional<double> check_and_time(const EngineChoice& choice, double seconds, const std::function<bool()>& give_up) {
  const Campaign campaign(load_instance("ecc2k-130"));
  test_known_answers(std::bind_front(&EngineChoice::make, choice), campaign.instance());

  const bool emulated = choice.gpu() && choice.gpu()->device.emulated();
  const std::unique_ptr<Engine> engine = choice.make(campaign, emulated ? kFewWalks : kAnyNumberOfWalks);
  SeedQueue seeds({0, ~Seed{0}});
  engine->start(seeds.take(engine->capacity()));
  audit_one_launch(*engine, campaign);
  if (emulated) return std::nullopt;

  const std::optional<double> rate = median_rate(*engine, seeds, seconds, give_up);
  if (rate) audit_one_launch(*engine, campaign);
  return rate;
}

}  // namespace

std::optional<double> measure_rate(const EngineChoice& choice, double seconds, const std::function<bool()>& give_up) {
  try {
    return check_and_time(choice, seconds, give_up);
  } catch (const std::exception&) {
    // A fault stays with the card, and would be blamed on the next candidate. But whoever gave up may be using it.
    if (choice.gpu() && !give_up()) kernels::reset_device(choice.gpu()->device);
    throw;
  }
}

}  // namespace ecc2k::tuning
