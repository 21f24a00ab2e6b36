// The vector code for any processor: one lane, and carry-less products from integer ones.
#include "host/cpu/vector_step.hpp"

namespace ecc2k::cpu {
namespace {

__extension__ using Wide = unsigned __int128;

/// Every fifth bit, from bit `first`.
constexpr Wide every_fifth(int first) {
  Wide mask = 0;
  for (int i = first; i < 128; i += 5) mask |= Wide{1} << i;
  return mask;
}

/// With four empty bits between their terms, factors multiply without a carry reaching the next term.
/// It is `const`, so that the compiler makes one call for both halves.
[[gnu::const, gnu::noinline]] Wide carryless(std::uint64_t a, std::uint64_t b) {
  constexpr Wide kMasks[] = {every_fifth(0), every_fifth(1), every_fifth(2), every_fifth(3), every_fifth(4)};
  Wide product = 0;
  ECC2K_UNROLL
  for (int k = 0; k < 5; ++k) {
    Wide sum = 0;
    ECC2K_UNROLL
    for (int i = 0; i < 5; ++i) sum ^= (a & kMasks[i]) * (b & kMasks[(k + 5 - i) % 5]);
    product |= sum & kMasks[k];
  }
  return product;
}

struct Machine {
  using Vector = std::uint64_t;
  using Wide = cpu::Wide;
  static constexpr int kShiftsPerProduct = 64;
  static constexpr bool kTernaryLogic = false;

  static ECC2K_INLINE Wide multiply(Vector a, Vector b) { return carryless(a, b); }
  static ECC2K_INLINE Vector low(Wide w) { return static_cast<Vector>(w); }
  static ECC2K_INLINE Vector high(Wide w) { return static_cast<Vector>(w >> 64); }
};

}  // namespace

Routines portable_routines(int m) { return routines_for<Machine>(m); }

}  // namespace ecc2k::cpu
