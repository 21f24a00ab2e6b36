#include "host/bench/rate.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/text.hpp"
#include "host/bench/core_clock.hpp"
#include "host/bench/processor_time.hpp"

namespace ecc2k::bench {
namespace {

constexpr int kSamples = 10;
constexpr double kYieldShare = 0.2;
/// It takes about 17,000 points.
constexpr double kWantedTolerance = 0.05;

/// A short benchmark needs short launches to end on time, and to have its samples.
double launch_seconds_within(double seconds) { return std::min(Runner::kLaunchSeconds, seconds / kSamples / 2); }

/// Whether a second run, of so many iterations, would check the rate better than the timed one has.
bool needs_second_run(const Campaign& campaign, const Yield& timed, double iterations) {
  const int cutoff = cutoff_for_yield(campaign, iterations, kWantedTolerance);
  return timed.tolerance > kWantedTolerance &&
         yield_tolerance(campaign.instance(), cutoff, iterations) < timed.tolerance;
}

/// Fills in all that is timed.
void time_engine(const Campaign& campaign, Engine& engine, SeedQueue& seeds, double seconds, Rate& rate) {
  const double processor_before = processor_seconds();
  Runner runner(campaign, engine, launch_seconds_within(seconds));
  StatusLine status;
  std::vector<double> clocks;
  for (bool last = false; !last;) {
    runner.step(seeds);
    last = runner.seconds() >= seconds;
    if (last) runner.flush();

    // A launch has just ended, so each sample holds whole ones.
    const double now = runner.seconds();
    const std::uint64_t iterations = runner.totals().iterations - rate.totals.iterations;
    if (last || (iterations > 0 && now >= seconds * static_cast<double>(rate.samples.size() + 1) / kSamples)) {
      rate.samples.push_back(static_cast<double>(iterations) / (now - rate.seconds));
      rate.seconds = now;
      rate.totals = runner.totals();
      rate.processor_seconds = processor_seconds() - processor_before;
      // The cpu engine has just walked on this thread, so its core still has the clock of that work.
      if (const std::optional<double> hertz = measure_core_hertz()) clocks.push_back(*hertz);
    }
    if (status.due()) {
      status.show(std::format("{} iterations/s, {} left", format_count(runner.iterations_per_second()),
                              format_duration(std::max(0.0, seconds - now))));
    }
  }
  std::ranges::sort(rate.samples);
  std::ranges::sort(clocks);
  if (!clocks.empty()) rate.core_hertz = clocks[clocks.size() / 2];
}

Yield run_for_yield(const Campaign& timed, const EngineFactory& make, const Rate& rate, double seconds) {
  const Stopwatch watch;
  // Filling must leave two thirds of the time for walking.
  const double load = std::min(1.0, seconds / 3 / rate.fill_seconds);
  const double iterations = rate.per_second() * load * seconds / 2;
  const Campaign campaign(timed.instance(), cutoff_for_yield(timed, iterations, kWantedTolerance));
  const std::unique_ptr<Engine> engine =
      make(campaign, std::max<std::size_t>(1, static_cast<std::size_t>(load * static_cast<double>(rate.walks))));
  Runner runner(campaign, *engine, launch_seconds_within(seconds));
  SeedQueue seeds({0, ~Seed{0}});
  do {
    runner.step(seeds);
  } while (watch.seconds() < seconds);
  runner.flush();
  return check_yield(campaign, runner.totals(), rate.description);
}

}  // namespace

Rate measure_rate(const Campaign& campaign, std::unique_ptr<Engine> engine, const EngineFactory& make, double seconds) {
  Rate rate{.description = engine->description(), .walks = engine->capacity()};
  SeedQueue seeds({0, ~Seed{0}});

  // A GPU starts walks in the background, so filling it is over only when the first launch is.
  Runner filler(campaign, *engine);
  filler.step(seeds);
  filler.flush();
  rate.fill_seconds = filler.seconds();

  time_engine(campaign, *engine, seeds, seconds, rate);
  rate.yield = check_yield(campaign, rate.totals, rate.description);
  // Points are rare at a real cutoff, and a rate is worth nothing if the walks have left the curve.
  for (const Walk& walk : engine->save()) {
    if (campaign.instance().curve.contains(walk.point)) continue;
    throw Error(ExitCode::kCheckFailed, std::format("{} left the curve during the benchmark", rate.description));
  }
  engine.reset();

  if (needs_second_run(campaign, rate.yield, kYieldShare * static_cast<double>(rate.totals.iterations))) {
    const Yield second = run_for_yield(campaign, make, rate, seconds * kYieldShare);
    if (second.tolerance < rate.yield.tolerance) rate.yield = second;
  }
  return rate;
}

}  // namespace ecc2k::bench
