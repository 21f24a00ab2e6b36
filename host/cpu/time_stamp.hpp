#pragma once

#include <cstdint>

#include "common/fast/probe.hpp"

namespace ecc2k::cpu {

#ifdef __x86_64__
/// The clock of fast::Probe on x86-64. It is a template for the reason that machine.hpp gives.
template <class Machine>
struct TimeStampCounter {
  /// The fences keep the processor from overlapping what is timed with what is not.
  static ECC2K_INLINE std::uint64_t now() {
    std::uint32_t low = 0;
    std::uint32_t high = 0;
    asm volatile("lfence; rdtsc; lfence" : "=a"(low), "=d"(high) : : "memory");
    return std::uint64_t{high} << 32 | low;
  }

  template <class T>
  static ECC2K_INLINE std::uint32_t digest(const T& result) {
    asm volatile("" : : "m"(result));
    return 0;
  }

  /// The fence in `now` does that.
  static ECC2K_INLINE void await(fast::Tally& /*total*/, std::uint32_t /*digest*/) {}

  static ECC2K_INLINE void add(fast::Tally& total, const fast::Tally& reading) {
    total.ticks += reading.ticks;
    total.elements += reading.elements;
    total.readings += reading.readings;
  }
};
#endif

}  // namespace ecc2k::cpu
