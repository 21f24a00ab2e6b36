#include "host/bench/yield.hpp"

#include <algorithm>
#include <cmath>

#include "common/error.hpp"
#include "common/statistics.hpp"

namespace ecc2k::bench {
namespace {

/// ln(2 · 10^9). By Chernoff's bound, n tests of chance p give a share q of hits with n · D(q ‖ p) beyond this in
/// under one run in 10^9.
constexpr double kMostSurprise = 21.42;

/// Kullback-Leibler's D(q ‖ p).
double divergence(double q, double p) {
  const auto term = [](double a, double b) { return a > 0 ? a * std::log(a / b) : 0; };
  return term(q, p) + term(1 - q, 1 - p);
}

/// Walks on N = n / 2m orbits merge, so however long they run they tell no more than N p² independent points would.
/// One in that many also ends in a cycle, and wastes 20 mean lengths. This matters only on the smallest curves.
double independent_tests(const Instance& instance, double p, double tests) {
  const double most = instance.order.get_d() / (2 * instance.m()) * p / 20;
  return tests * most / (tests + most);
}

}  // namespace

// The iterations for each point, (1 - q) / q, have a relative variance of 1 / (n p (1 - p)).
double yield_tolerance(const Instance& instance, int cutoff, double tests) {
  const double p = distinguished_share(instance, cutoff);
  return std::sqrt(2 * kMostSurprise / (p * (1 - p) * independent_tests(instance, p, tests)));
}

// Every test of a point leads to a step, a report, or the end of a walk at its limit.
Yield check_yield(const Campaign& campaign, const Runner::Totals& totals, const std::string& engine) {
  const Instance& instance = campaign.instance();
  const double p = distinguished_share(instance, campaign.cutoff());
  const auto tests = static_cast<double>(totals.iterations + totals.points + totals.abandoned);
  const double q = static_cast<double>(totals.points) / std::max(tests, 1.0);
  if (independent_tests(instance, p, tests) * divergence(q, p) > kMostSurprise) {
    throw Error(ExitCode::kCheckFailed,
                std::format("{} claims {} iterations at cutoff {}, which should give {:.0f} points, and gave {}. Its "
                            "rate is false; do not use this device or build",
                            engine, totals.iterations, campaign.cutoff(), p * tests, totals.points));
  }
  return {campaign.cutoff(), totals.iterations, totals.points, p * tests,
          yield_tolerance(instance, campaign.cutoff(), tests)};
}

int cutoff_for_yield(const Campaign& campaign, double iterations, double wanted) {
  const Instance& instance = campaign.instance();
  int cutoff = campaign.cutoff();
  while (yield_tolerance(instance, cutoff, iterations) > wanted && distinguished_share(instance, cutoff + 2) < 0.5) {
    cutoff += 2;
  }
  return cutoff;
}

}  // namespace ecc2k::bench
