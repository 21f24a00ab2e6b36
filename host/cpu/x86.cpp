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

struct Machine {
#if defined(__AVX512F__)
  using Vector = std::uint64_t __attribute__((vector_size(64)));
  using Register = __m512i;
#define ECC2K_INTRINSIC(name) _mm512_##name
#define ECC2K_CLMUL _mm512_clmulepi64_epi128
#elif defined(__VPCLMULQDQ__)
  using Vector = std::uint64_t __attribute__((vector_size(32)));
  using Register = __m256i;
#define ECC2K_INTRINSIC(name) _mm256_##name
#define ECC2K_CLMUL _mm256_clmulepi64_epi128
#else
  using Vector = std::uint64_t __attribute__((vector_size(16)));
  using Register = __m128i;
#define ECC2K_INTRINSIC(name) _mm_##name
#define ECC2K_CLMUL _mm_clmulepi64_si128
#endif

  static constexpr int kLanes = sizeof(Vector) / sizeof(std::uint64_t);
  /// A Zen core's multiplier is twice as wide for 512 bits, and its shifters are not.
  static constexpr int kShiftsPerProduct = kLanes == 8 ? 2 : 3;
  static constexpr bool kTernaryLogic = kLanes == 8;

  /// One instruction multiplies the even lanes, and another the odd. Sums of products are cheapest left that way.
  struct Wide {
    Vector even, odd;
    ECC2K_INLINE Wide operator^(const Wide& other) const { return {even ^ other.even, odd ^ other.odd}; }
  };

  static ECC2K_INLINE Wide multiply(Vector a, Vector b) {
    return {Vector(ECC2K_CLMUL(Register(a), Register(b), 0x00)), Vector(ECC2K_CLMUL(Register(a), Register(b), 0x11))};
  }

  template <int Half, int... Lane>
  static ECC2K_INLINE Vector half(const Wide& w, std::integer_sequence<int, Lane...> /*lanes*/) {
    return __builtin_shufflevector(w.even, w.odd, (Lane % 2 * kLanes + Lane / 2 * 2 + Half)...);
  }
  static ECC2K_INLINE Vector low(const Wide& w) { return half<0>(w, std::make_integer_sequence<int, kLanes>()); }
  static ECC2K_INLINE Vector high(const Wide& w) { return half<1>(w, std::make_integer_sequence<int, kLanes>()); }

  static ECC2K_INLINE void interleave_bytes(Vector& a, Vector& b) {
    const auto first = Vector(ECC2K_INTRINSIC(unpacklo_epi8)(Register(a), Register(b)));
    b = Vector(ECC2K_INTRINSIC(unpackhi_epi8)(Register(a), Register(b)));
    a = first;
  }
};

std::uint64_t bare_products() {
  constexpr int kRounds = 1 << 14;
  constexpr int kChains = 12;  // More than the multiplier's latency.
  Machine::Vector chains[kChains] = {};
  for (int round = 0; round < kRounds; ++round) {
    fast::for_each_index<kChains>([&](auto i) __attribute__((always_inline)) {
      Machine::Vector product = Machine::multiply(chains[i], chains[i]).even;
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
