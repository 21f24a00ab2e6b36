// The limit that the carry-less multiplier sets on the cpu engine. A product here is of 64 bits by 64, so one
// instruction on 512 bits makes four.
#pragma once

#include <optional>

#include "host/cpu/instruction_set.hpp"

namespace ecc2k::cpu {

/// Runs a stream of independent products on the calling thread for about `seconds`, and gives their rate by the wall
/// clock. The set must be available. Nothing if it has no carry-less multiplier.
std::optional<double> bare_products_per_second(const InstructionSet& set, double seconds);

/// The products that the engine executes for one step of one walk, apart from the inversion that a thread's walks
/// share. m is one of kDegrees. Nothing if the set has no carry-less multiplier.
std::optional<int> products_per_iteration(const InstructionSet& set, int m);

}  // namespace ecc2k::cpu
