#pragma once

#include <functional>
#include <optional>

#include "host/engine_choice.hpp"

namespace ecc2k::tuning {

/// Checks an engine on known answers, fills it with walks of ECC2K-130, and times it for about `seconds` between two
/// audits. Returns the median launch's iterations a second, or nothing if it gave up or the card is emulated.
/// Throws Error: check failed for wrong walks, and no device if CUDA fails. A card that failed has been reset.
std::optional<double> measure_rate(const EngineChoice& choice, double seconds, const std::function<bool()>& give_up);

}  // namespace ecc2k::tuning
