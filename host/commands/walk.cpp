#include <algorithm>
#include <cmath>
#include <iostream>

#include "common/instance_file.hpp"
#include "common/text.hpp"
#include "host/commands/commands.hpp"
#include "host/runner.hpp"
#include "host/self_test.hpp"

namespace ecc2k {
namespace {

double walks_in(SeedRange range) { return static_cast<double>(range.last - range.first) + 1; }

/// Abandoned walks count too.
double expected_steps(const Campaign& campaign) {
  const double mean = campaign.mean_walk_length();
  return -mean * std::expm1(-static_cast<double>(campaign.max_steps()) / mean);
}

std::string describe(const Campaign& campaign, SeedRange range, const Runner& runner) {
  const double walks = walks_in(range);
  const double mean = campaign.mean_walk_length();
  const double steps_per_walk = expected_steps(campaign);
  const std::uint64_t ended = runner.totals().points + runner.totals().abandoned;
  // A walk has no memory, so those under way have as far to go as new ones, unless the limit is near.
  const double left = steps_per_walk > mean / 2
                          ? (walks - static_cast<double>(ended)) * steps_per_walk
                          : std::max(0.0, walks * steps_per_walk - static_cast<double>(runner.totals().iterations));
  return std::format("{} of {:.0f} walks ended, {} iterations/s, about {} left", ended, walks,
                     format_count(runner.iterations_per_second()),
                     format_duration(left / runner.iterations_per_second()));
}

}  // namespace

ExitCode walk_command(const WalkOptions& options) {
  const Campaign campaign(load_instance(options.instance), options.cutoff, options.max_steps);
  const SeedRange range = options.seeds.value();
  SeedQueue seeds(range);
  const EngineChoice choice =
      EngineChoice::from(options.engine, campaign.instance().m(), walks_in(range) * expected_steps(campaign));
  const std::unique_ptr<Engine> engine = make_tested_engine(choice, campaign, seeds.count(kAnyNumberOfWalks));

  Runner runner(campaign, *engine);
  std::vector<Report> reports;
  for (StatusLine status; !seeds.empty() || !runner.idle();) {
    std::ranges::copy(runner.step(seeds), std::back_inserter(reports));
    if (status.due()) status.show(describe(campaign, range, runner));
  }

  std::ranges::sort(reports);
  for (const Report& report : reports) {
    if (report.is_at_infinity()) {
      log::info("Seed {:x} starts at infinity, so it has no walk, and k = {}", report.seed,
                to_hex(modulo(-campaign.alpha(report.seed), campaign.instance().order)));
    } else {
      std::cout << to_string(report) << '\n';
    }
  }
  if (runner.totals().abandoned > 0) {
    log::info("Walks abandoned after {} steps: {}", campaign.max_steps(), runner.totals().abandoned);
  }
  return ExitCode::kDone;
}

}  // namespace ecc2k
