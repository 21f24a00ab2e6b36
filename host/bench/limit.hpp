// The rate that an engine would have if only its busiest unit took time.
#pragma once

#include <optional>
#include <string>

#include "host/engine_choice.hpp"

namespace ecc2k::bench {

struct Limit {
  double iterations_per_second;
  std::string bound_by;
};

/// From a bare stream of carry-less products, run for `seconds`. Nothing if the set has no multiplier.
std::optional<Limit> measure_limit(const cpu::InstructionSet& set, int threads, int m, double seconds);

/// From the rates of the card's pipes, at its highest clock. Nothing on the emulator, or unless m is 131, since the
/// pipes' loads are counted only there.
std::optional<Limit> measure_limit(const EngineChoice::Gpu& gpu, int m);

/// The same from given rates, in lanes a clock. Nothing if a pipe that has a load has no rate.
std::optional<Limit> limit_of_pipes(const kernels::Pipes<double>& loads,
                                    const kernels::Pipes<std::optional<double>>& rates, double sm_clocks_per_second);

}  // namespace ecc2k::bench
