// The vector code for x86-64. It is compiled three times, with the flags of each instruction set.
#include <immintrin.h>

#include "host/cpu/vector_step.hpp"

#if defined(__AVX512F__)
#define ECC2K_ROUTINES avx512_routines
#elif defined(__VPCLMULQDQ__)
#define ECC2K_ROUTINES avx2_routines
#else
#define ECC2K_ROUTINES pclmul_routines
#endif

namespace ecc2k::cpu {
namespace {

/// One instruction multiplies the even lanes, and another the odd. The halves are then sorted back into their lanes.
struct Machine {
  static constexpr int kShiftsPerProduct = 3;

#if defined(__AVX512F__)
  using Vector = std::uint64_t __attribute__((vector_size(64)));
  template <int Lanes>
  static ECC2K_INLINE Vector multiply(Vector a, Vector b) {
    return Vector(_mm512_clmulepi64_epi128(__m512i(a), __m512i(b), Lanes));
  }
#elif defined(__VPCLMULQDQ__)
  using Vector = std::uint64_t __attribute__((vector_size(32)));
  template <int Lanes>
  static ECC2K_INLINE Vector multiply(Vector a, Vector b) {
    return Vector(_mm256_clmulepi64_epi128(__m256i(a), __m256i(b), Lanes));
  }
#else
  using Vector = std::uint64_t __attribute__((vector_size(16)));
  template <int Lanes>
  static ECC2K_INLINE Vector multiply(Vector a, Vector b) {
    return Vector(_mm_clmulepi64_si128(__m128i(a), __m128i(b), Lanes));
  }
#endif

  static constexpr int kLanes = sizeof(Vector) / sizeof(std::uint64_t);

  template <int Half, int... Lane>
  static ECC2K_INLINE Vector product_half(Vector a, Vector b, std::integer_sequence<int, Lane...> /*lanes*/) {
    return __builtin_shufflevector(multiply<0x00>(a, b), multiply<0x11>(a, b),
                                   (Lane % 2 * kLanes + Lane / 2 * 2 + Half)...);
  }
  static ECC2K_INLINE Vector product_low(Vector a, Vector b) {
    return product_half<0>(a, b, std::make_integer_sequence<int, kLanes>());
  }
  static ECC2K_INLINE Vector product_high(Vector a, Vector b) {
    return product_half<1>(a, b, std::make_integer_sequence<int, kLanes>());
  }
};

std::uint64_t bare_products() {
  constexpr int kRounds = 1 << 14;
  constexpr int kChains = 12;  // More than the multiplier's latency.
  Machine::Vector chains[kChains] = {};
  for (int round = 0; round < kRounds; ++round) {
    fast::for_each_index<kChains>([&](auto i) __attribute__((always_inline)) {
      Machine::Vector product = Machine::multiply<0x00>(chains[i], chains[i]);
      asm volatile("" : "+x"(product));
      chains[i] = product;
    });
  }
  return std::uint64_t{kRounds} * kChains * Machine::kLanes / 2;
}

}  // namespace

Routines ECC2K_ROUTINES(int m) {
  Routines routines = routines_for<Machine>(m);
  routines.bare_products = bare_products;
  return routines;
}

}  // namespace ecc2k::cpu
