#include "host/bench/core_clock.hpp"

#include <algorithm>
#include <cstdint>

#include "common/log.hpp"

namespace ecc2k::bench {

#ifdef __x86_64__
namespace {

/// The bodies of loops, in which every instruction waits for the one before. They are in assembly so that no compiler
/// or option changes them.
constexpr int kChainCycles = 192;
void chain_additions(std::uint64_t& x) { asm volatile(".rept 192\n add %0, %0\n .endr" : "+r"(x) : : "cc"); }
void chain_products(std::uint64_t& x) { asm volatile(".rept 64\n imul %0, %0\n .endr" : "+r"(x) : : "cc"); }

template <auto Chain>
double time_chain() {
  constexpr int kRounds = 400;
  std::uint64_t x = 3;
  const Stopwatch watch;
  for (int round = 0; round < kRounds; ++round) Chain(x);
  return kRounds * kChainCycles / watch.seconds();
}

}  // namespace

// An addition takes one cycle, but a busy sibling thread delays it. A product is seldom delayed, but takes more than
// its three cycles on small cores. Those and interruptions all lower a reading, so the highest is the truest.
std::optional<double> measure_core_hertz() {
  double hertz = 0;
  for (int trial = 0; trial < 4; ++trial) {
    hertz = std::max({hertz, time_chain<chain_additions>(), time_chain<chain_products>()});
  }
  return hertz;
}
#else
std::optional<double> measure_core_hertz() { return std::nullopt; }
#endif

}  // namespace ecc2k::bench
