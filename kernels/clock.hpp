// Plain C++, for the client.
#pragma once

#include "kernels/kernels.hpp"

namespace ecc2k::kernels {

/// The highest clock of a card's SMs, as its driver states it.
double peak_clock_hertz(const Device& device);

}  // namespace ecc2k::kernels
