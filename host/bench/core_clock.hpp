#pragma once

#include <optional>

namespace ecc2k::bench {

/// The clock at which this thread's core runs just now, which is seldom that of its time-stamp counter. It takes about
/// 0.2 ms. Nothing unless the processor is x86-64.
std::optional<double> measure_core_hertz();

}  // namespace ecc2k::bench
