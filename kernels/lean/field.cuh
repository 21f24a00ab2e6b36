// Field arithmetic for chips whose CLMAD pipe has two lanes, where one clmad costs as much as 32 other instructions.
#pragma once

#include <cstdint>
#include <type_traits>

#include "kernels/hybrid/element.cuh"
#include "kernels/lean/words.cuh"

namespace ecc2k::lean {

struct QuadOps;

/// The practice fields use the shared arithmetic with these. m = 131 has its own, below.
struct LeanOps : hybrid::ThreadOps {
  using InQuads = QuadOps;
  static constexpr bool prefers_shifts(fast::Scaling s) { return s.terms <= 12; }
};

struct QuadOps : LeanOps {};

constexpr int kM = 131;

template <class Ops>
using Value = fast::Packed<kM, Ops>;

/// The product of the low 128 bits, by Karatsuba: six clmad.
__device__ __forceinline__ Words<8> low_product(const Value<LeanOps>& a, const Value<LeanOps>& b) {
  const std::uint64_t a_sum = a.limb[0] ^ a.limb[1];
  const std::uint64_t b_sum = b.limb[0] ^ b.limb[1];
  const std::uint64_t lowest = ptx::clmad_low(a.limb[0], b.limb[0], 0);
  const std::uint64_t highest = ptx::clmad_high(a.limb[1], b.limb[1], 0);
  const std::uint64_t inner = ptx::clmad_low(a.limb[1], b.limb[1], ptx::clmad_high(a.limb[0], b.limb[0], 0));
  const std::uint64_t limbs[] = {lowest, ptx::clmad_low(a_sum, b_sum, inner) ^ lowest,
                                 ptx::clmad_high(a_sum, b_sum, inner) ^ highest, highest};
  return words_of<8>(limbs);
}

/// The same in two clmad: three lanes of a quad take one of Karatsuba's products each. The lanes may have a and b in
/// either order. All 32 must call it.
__device__ __forceinline__ Words<8> low_product(const Value<QuadOps>& a, const Value<QuadOps>& b) {
  constexpr int kQuad = 4;
  const auto lane = threadIdx.x % kQuad;
  const auto factor = [&](const Value<QuadOps>& e) {
    return (lane == 1 ? 0 : e.limb[0]) ^ (lane == 0 ? 0 : e.limb[1]);
  };
  const std::uint64_t low = ptx::clmad_low(factor(a), factor(b), 0);
  const std::uint64_t high = ptx::clmad_high(factor(a), factor(b), 0);
  const auto of_lane = [](std::uint64_t half, int source) {
    return __shfl_sync(kernels::kAllLanes, half, source, kQuad);
  };
  const std::uint64_t lowest = of_lane(low, 0);
  const std::uint64_t highest = of_lane(high, 1);
  const std::uint64_t inner = of_lane(high, 0) ^ of_lane(low, 1);
  const std::uint64_t limbs[] = {lowest, of_lane(low, 2) ^ inner ^ lowest, of_lane(high, 2) ^ inner ^ highest, highest};
  return words_of<8>(limbs);
}

/// a·b for a factor b of four bits. An integer product with one bit has no carries, and runs on the idle IMAD pipe.
template <int A>
__device__ __forceinline__ Words<5> short_product(const Words<A>& a, std::uint32_t b) {
  Words<5> sum{};
  ECC2K_UNROLL
  for (int k = 0; k < 4; ++k) {
    const std::uint32_t bit = b & 1U << k;
    std::uint32_t carry = 0;
    ECC2K_UNROLL
    for (int i = 0; i < 5; ++i) {
      sum.word[i] ^= a[i] * bit + carry;
      if (k > 0) carry = __umulhi(a[i], bit);
    }
  }
  return sum;
}

/// t modulo N, by the steps of fast::detail::reduce, with each constant as a short product of sparse ones.
template <class Ops>
__device__ __forceinline__ Value<Ops> reduce(const Words<9>& t) {
  // c^256 = γ_7 = c + c^5 + c^7, and c^192 = γ_7 (1 + c^32 + c^48 + c^64) + c^57 + c^64.
  const Words<2> limb_3 = shifted<2, -192>(t);
  const Words<4> by_gamma = times<4, 0, 32, 48, 64>(limb_3) + shifted<1, -256>(t);
  const Words<6> folded = shifted<6, 0>(t) + times<5, 1, 5, 7>(by_gamma) + times<4, 57, 64>(limb_3);

  // c^128 / N = c^-4 + (c^-5 + c^-6 + c^-8)(1 + c^-8 + c^-24 + c^-56) + ...
  const Words<2> limb_2 = shifted<2, -128>(folded);
  const Words<2> q = shifted<2, -4>(limb_2) + times<2, 0, -8, -24, -56>(times<2, -5, -6, -8>(limb_2));
  // N = (c + c^3 + c^4)(1 + c^64 + c^96 + c^112 + c^120 + c^128) + c^125.
  const auto r = folded + times<5, 0, 64, 96, 112, 120, 128>(times<2, 1, 3, 4>(q)) + shifted<5, 125>(q);
  return {{r.limb(0), r.limb(1), r[4] & 15}};
}

template <class Ops>
  requires std::is_base_of_v<LeanOps, Ops>
__device__ __forceinline__ Value<Ops> multiply_add(const Value<Ops>& a, const Value<Ops>& b, const Value<Ops>& addend) {
  const Words<5> a_words = words_of<5>(a.limb);
  const Words<5> top =
      short_product(a_words, static_cast<std::uint32_t>(b.limb[2])) + short_product(words_of<4>(b.limb), a_words[4]);
  return reduce<Ops>(low_product(a, b) + shifted<9, 128>(top) + words_of<5>(addend.limb));
}

/// Squaring puts a zero after each bit.
template <class Ops>
  requires std::is_base_of_v<LeanOps, Ops>
__device__ __forceinline__ Value<Ops> square_add(const Value<Ops>& a, const Value<Ops>& addend) {
  const Words<5> source = words_of<5>(a.limb);
  Words<9> t;
  ECC2K_UNROLL
  for (int i = 0; i < 9; ++i) {
    std::uint32_t word = source[i / 2];
    if (i < 8) {
      word = __byte_perm(word, 0, i % 2 == 0 ? 0x4140 : 0x4342);
      word = (word | word << 4) & 0x0f0f0f0f;
    }
    word = (word | word << 2) & 0x33333333;
    t.word[i] = (word | word << 1) & 0x55555555;
  }
  return reduce<Ops>(t + words_of<5>(addend.limb));
}

}  // namespace ecc2k::lean
