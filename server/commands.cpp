#include "server/commands.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <iostream>

#include "common/instance_file.hpp"
#include "common/log.hpp"
#include "common/replay.hpp"
#include "common/statistics.hpp"
#include "common/text.hpp"
#include "common/walkable.hpp"
#include "server/store/plan.hpp"

namespace ecc2k::server {
namespace {

void print_fact(std::string_view name, std::string_view value) { std::cout << std::format("{:<22}{}\n", name, value); }

std::string magnitude(double count) { return std::format("{:.3g} (2^{:.2f})", count, std::log2(count)); }

void print_walk_facts(const Campaign& campaign) {
  print_fact("cutoff", std::to_string(campaign.cutoff()));
  print_fact("mean walk length", magnitude(campaign.mean_walk_length()));
  print_fact("step limit", std::to_string(campaign.max_steps()));
  print_fact("expected points", magnitude(expected_points(campaign)));
  print_fact("campaign fingerprint", to_hex(campaign.fingerprint()));
  if (std::ranges::find(kFastDegrees, campaign.instance().m()) == kFastDegrees.end()) {
    print_fact("engines", "only --engine reference; the fast ones walk m = " + list_degrees(kFastDegrees));
  }
}

/// A walk has no memory: however far it has come, one mean length is expected to be left.
std::optional<Replay> replay_with_progress(const Campaign& campaign, Seed seed) {
  const Stopwatch clock;
  StatusLine status;
  return replay(campaign, seed, [&](std::uint64_t steps) {
    if (!status.due()) return;
    const double rate = static_cast<double>(steps) / clock.seconds();
    status.show(std::format("seed {:x}: {} steps, {} a second; about {} left, {} at most", seed,
                            trim(format_count(static_cast<double>(steps))), trim(format_count(rate)),
                            format_duration(campaign.mean_walk_length() / rate),
                            format_duration(static_cast<double>(campaign.max_steps() - steps) / rate)));
  });
}

std::string abandonment(const Campaign& campaign, Seed seed) {
  return std::format("the walk from seed {:x} is abandoned: it meets no point of weight {} or less in {} steps", seed,
                     campaign.cutoff(), campaign.max_steps());
}

std::string describe(const Resolution& resolution) {
  const std::string name = to_string(resolution.outcome);
  switch (resolution.outcome) {
    case Outcome::kSolved:
      return "k = " + to_hex(*resolution.k);
    case Outcome::kNoCollision:
      return name + ": the walks end on different hashes";
    case Outcome::kFalseMatch:
      return name + ": the walks end on one hash, but in different orbits";
    case Outcome::kFruitless:
      return name + ": the walks meet, but k cancels";
    case Outcome::kInvalid:
      break;
  }
  return name + ": an abandoned walk has no point to report";
}

}  // namespace

ExitCode check_command(const Instance& instance, std::optional<int> cutoff) {
  std::optional<Campaign> campaign;
  std::string obstacle;
  try {
    campaign.emplace(instance, cutoff);
  } catch (const Error& error) {
    if (cutoff) throw;
    obstacle = error.what();
  }
  print_fact("instance", instance.name);
  print_fact("curve",
             std::format("y^2 + xy = x^3 + {}1 over GF(2^{})", instance.a() == 1 ? "x^2 + " : "", instance.m()));
  print_fact("order n", std::format("{} (prime, {} bits)", to_hex(instance.order), bit_length(instance.order)));
  print_fact("cofactor", to_hex(instance.cofactor));
  print_fact("lambda", to_hex(instance.lambda));
  print_fact("P and Q", "on the curve, of order n");
  print_fact("expected iterations", magnitude(expected_iterations(instance)));
  print_fact("instance fingerprint", to_hex(instance.fingerprint()));
  if (campaign) {
    print_walk_facts(*campaign);
  } else {
    print_fact("cannot be walked", obstacle);
  }
  return ExitCode::kDone;
}

ExitCode plant_command(const Instance& instance, const std::optional<Integer>& k) {
  const Integer planted = k ? *k : random_nonzero_below(instance.order);
  std::cout << format_instance(instance.planted(planted));
  std::cerr << "k = " << to_hex(planted) << '\n';
  return ExitCode::kDone;
}

ExitCode replay_command(const Campaign& campaign, Seed seed) {
  const std::optional<Replay> walk = replay_with_progress(campaign, seed);
  if (!walk) throw Error(ExitCode::kFailed, abandonment(campaign, seed));
  std::cout << to_string(walk->report) << '\n';
  if (walk->point.infinite) {
    std::cout << "the walk starts at infinity, which gives k\n" << describe(resolve(campaign, walk, walk)) << '\n';
  } else {
    std::cout << std::format("x = {}\ny = {}\nweight = {}\nalpha = {}\nmu = {}\n", to_hex(walk->point.x),
                             to_hex(walk->point.y), campaign.weight(walk->point), to_hex(walk->alpha),
                             to_hex(walk->mu));
  }
  return ExitCode::kDone;
}

ExitCode resolve_command(const Campaign& campaign, Seed first, Seed second) {
  const auto walk = [&](Seed seed) {
    std::optional<Replay> replayed = replay_with_progress(campaign, seed);
    std::cout << (replayed ? to_string(replayed->report) : abandonment(campaign, seed)) << '\n' << std::flush;
    return replayed;
  };
  const std::optional<Replay> first_walk = walk(first);
  const Resolution resolution = resolve(campaign, first_walk, first == second ? first_walk : walk(second));
  std::cout << describe(resolution) << '\n';
  return resolution.k ? ExitCode::kDone : ExitCode::kFailed;
}

ExitCode multiply_command(const Instance& instance, const Integer& k) {
  const Point p = instance.curve.multiply(modulo(k, instance.order), instance.base);
  std::cout << (p.infinite ? "infinity" : to_hex(p.x) + ' ' + to_hex(p.y)) << '\n';
  return ExitCode::kDone;
}

}  // namespace ecc2k::server
