// An engine's rate over completed launches, and the check of it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/bench/yield.hpp"
#include "host/self_test.hpp"

namespace ecc2k::bench {

struct Rate {
  std::string description;
  std::size_t walks;
  double fill_seconds;  ///< Not part of `seconds`.
  double seconds;
  double processor_seconds;          ///< Of all this process's threads.
  std::optional<double> core_hertz;  ///< The calling thread's, as the median over the samples.
  Runner::Totals totals;
  std::vector<double> samples;  ///< The rates of up to ten equal parts of the time, in rising order.
  /// Of the timed run, or of a second one at a higher cutoff if that says more.
  Yield yield;

  double per_second() const { return static_cast<double>(totals.iterations) / seconds; }
  double median() const { return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2; }
};

/// Fills `engine`, and times it for `seconds`. Where its points are too few to check the rate, an engine from `make`
/// then walks for a fifth as long at a higher cutoff. Throws Error (check failed) for a false rate or a bad point.
Rate measure_rate(const Campaign& campaign, std::unique_ptr<Engine> engine, const EngineFactory& make, double seconds);

}  // namespace ecc2k::bench
