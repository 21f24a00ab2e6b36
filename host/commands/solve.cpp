#include <algorithm>
#include <iostream>

#include "common/instance_file.hpp"
#include "common/replay.hpp"
#include "common/statistics.hpp"
#include "common/text.hpp"
#include "host/collision_table.hpp"
#include "host/commands/commands.hpp"
#include "host/runner.hpp"
#include "host/self_test.hpp"

namespace ecc2k {
namespace {

/// A point takes about 50 bytes of memory.
constexpr double kPointsThatFit = 1e8;

/// Walks still running at the collision are wasted, so a small search does not fill a large engine.
std::size_t useful_walks(const Campaign& campaign, const SeedQueue& seeds) {
  const double points = expected_iterations(campaign.instance()) / campaign.mean_walk_length();
  return seeds.count(static_cast<std::uint64_t>(std::clamp(points / 2, 512.0, 1e9)));
}

std::optional<Replay> replay_with_progress(const Campaign& campaign, Seed seed) {
  StatusLine status;
  const Stopwatch watch;
  return replay(campaign, seed, [&](std::uint64_t steps) {
    if (!status.due()) return;
    const double rate = static_cast<double>(steps) / watch.seconds();
    status.show(std::format("Replaying seed {:x}: {} steps at {}/s; a mean walk takes {}", seed,
                            format_count(static_cast<double>(steps)), format_count(rate),
                            format_duration(campaign.mean_walk_length() / rate)));
  });
}

std::optional<Integer> try_candidate(const Campaign& campaign, Seed partner, const Report& report) {
  const std::optional<Replay> first = replay_with_progress(campaign, partner);
  const std::optional<Replay> second = replay_with_progress(campaign, report.seed);
  const Resolution resolution = resolve(campaign, first, second);
  if (resolution.outcome == Outcome::kInvalid || resolution.outcome == Outcome::kNoCollision) {
    throw Error(ExitCode::kCheckFailed,
                std::format("the walks from seeds {:x} and {:x} do not replay as the engine reported; it is faulty",
                            partner, report.seed));
  }
  if (report.is_at_infinity()) {
    log::info("Seed {:x} starts at infinity", report.seed);
  } else {
    log::info("Seeds {:x} and {:x} share hash {:016x}: {}", partner, report.seed, report.hash,
              to_string(resolution.outcome));
  }
  return resolution.k;
}

std::string describe(const Campaign& campaign, const Engine& engine, const Runner& runner) {
  const auto done = static_cast<double>(runner.totals().finished_steps);
  const double expected = expected_iterations(campaign.instance());
  const double rate = runner.iterations_per_second();
  // By the time of the collision, each walk that is still running has taken about a mean length for nothing.
  const double in_flight = std::min(campaign.mean_walk_length(), expected) * static_cast<double>(engine.size());
  const double left = std::max(expected - done, expected + in_flight - static_cast<double>(runner.totals().iterations));
  return std::format(
      "{} points, {:.0f}% of the expected work, {} iterations/s, {}",
      format_count(static_cast<double>(runner.totals().points)), 100 * done / expected, format_count(rate),
      done < expected
          ? "about " + format_duration(left / rate) + " left"
          : std::format("{:.0f}% of searches are over by now", 100 * chance_of_success(campaign.instance(), done)));
}

}  // namespace

ExitCode solve_command(const WalkOptions& options) {
  const Campaign campaign(load_instance(options.instance), options.cutoff, options.max_steps);
  campaign.require_searchable();
  SeedQueue seeds(options.seeds.value_or(SeedRange{0, ~Seed{0}}));
  const double iterations = std::min(expected_iterations(campaign.instance()),
                                     static_cast<double>(seeds.count(kAnyNumberOfWalks)) * campaign.mean_walk_length());
  const EngineChoice choice = EngineChoice::from(options.engine, campaign.instance().m(), iterations);
  const std::unique_ptr<Engine> engine = make_tested_engine(choice, campaign, useful_walks(campaign, seeds));

  const double points = expected_iterations(campaign.instance()) / campaign.mean_walk_length();
  if (points > kPointsThatFit && !options.seeds) {
    log::warn("This search expects {} points. `solve` keeps them in memory and saves nothing; use ecc2k-server",
              format_count(points));
  }

  Runner runner(campaign, *engine);
  CollisionTable table;
  StatusLine status;
  while (!seeds.empty() || !runner.idle()) {
    for (const Report& report : runner.step(seeds)) {
      for (const Seed partner : table.add(report)) {
        const std::optional<Integer> k = try_candidate(campaign, partner, report);
        if (!k) continue;
        log::info("Solved in {} with {} points and {} iterations, {} a second", format_duration(runner.seconds()),
                  runner.totals().points, format_count(static_cast<double>(runner.totals().iterations)),
                  format_count(runner.iterations_per_second()));
        std::cout << "k = " << to_hex(*k) << '\n';
        return ExitCode::kDone;
      }
    }
    if (status.due()) status.show(describe(campaign, *engine, runner));
  }
  throw Error(ExitCode::kFailed,
              std::format("these seeds give {} points and no logarithm; try more seeds", runner.totals().points));
}

}  // namespace ecc2k
