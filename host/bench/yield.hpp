// Whether the distinguished points of a run bear out the iterations that it claims.
#pragma once

#include <string>

#include "host/runner.hpp"

namespace ecc2k::bench {

struct Yield {
  /// A tolerance beyond this says too little to be called a pass.
  static constexpr double kLoosestTolerance = 0.25;

  int cutoff;
  std::uint64_t iterations;
  std::uint64_t points;
  double expected_points;
  /// About the share by which a false count of iterations could pass. It is infinite if no points or no steps are
  /// expected.
  double tolerance;

  bool conclusive() const { return tolerance <= kLoosestTolerance; }
};

/// The tolerance of so many tests of a point, at a cutoff.
double yield_tolerance(const Instance& instance, int cutoff, double tests);

/// Takes the totals of a flushed runner. Throws Error (check failed) if the points are so few or so many that a sound
/// engine would do this once in 10^9 runs, at most.
Yield check_yield(const Campaign& campaign, const Runner::Totals& totals, const std::string& engine);

/// The lowest cutoff, from the campaign's on, at which so many iterations give a tolerance of `wanted`. Failing that,
/// the last at which most points are not distinguished.
int cutoff_for_yield(const Campaign& campaign, double iterations, double wanted);

}  // namespace ecc2k::bench
