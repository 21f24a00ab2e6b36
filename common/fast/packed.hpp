// Field and curve arithmetic on 64-bit limbs in the optimal polynomial basis.
//
// `Ops` supplies the machine: one GPU thread, or the lanes of a vector register.
//   Limb                          64 bits for each lane, with ^, &, << and >>
//   broadcast(k)                  the constant k in every lane
//   low(a, b, c), high(a, b, c)   one half of the carry-less product a·b, XOR c
//   narrow(a)                     a, with the promise that only its low 32 bits matter
//   prefers_shifts(scaling)       whether shifts beat one product, for a multiplication by a constant
#pragma once

#include <bit>
#include <cstdint>

#include "common/fast/field_shape.hpp"
#include "common/fast/unroll.hpp"

namespace ecc2k::fast {

/// Half the product of a limb and a constant.
struct Scaling {
  int terms;  ///< The constant's set bits that matter.
  int source_bits;
  int result_bits;
};

template <int M, class Ops>
struct Packed {
  typename Ops::Limb limb[FieldShape<M>::kLimbs];
};

template <int M, class Ops>
struct Affine {
  Packed<M, Ops> x, y;
};

template <int M, class Ops>
ECC2K_INLINE Packed<M, Ops> operator+(const Packed<M, Ops>& a, const Packed<M, Ops>& b) {
  Packed<M, Ops> sum;
  ECC2K_UNROLL
  for (int i = 0; i < FieldShape<M>::kLimbs; ++i) sum.limb[i] = a.limb[i] ^ b.limb[i];
  return sum;
}

namespace detail {

/// sum + the low or high half of a·K, where a has `Bits` bits, and only `Keep` bits of the result matter.
template <class Ops, bool High, std::uint64_t K, int Bits, int Keep, class Limb>
ECC2K_INLINE Limb add_scaled(Limb sum, Limb a) {
  constexpr std::uint64_t kTerms = High ? K & ~low_mask(65 - Bits) : K & low_mask(Keep);
  constexpr int kResultBits = std::min(Keep, Bits + 64 - std::countl_zero(kTerms) - (High ? 65 : 1));
  if constexpr (kTerms == 0) {
    return sum;
  } else if constexpr (std::popcount(kTerms) > 1 && !Ops::prefers_shifts({std::popcount(kTerms), Bits, kResultBits})) {
    // A single term never comes here: ptxas miscompiles clmad by the constant 1.
    return High ? Ops::high(a, Ops::broadcast(K), sum) : Ops::low(a, Ops::broadcast(K), sum);
  } else {
    if constexpr (Bits <= 32) a = Ops::narrow(a);
    Limb scaled{};
    ECC2K_UNROLL
    for (int e = 0; e < 64; ++e) {
      if (kTerms >> e & 1) scaled ^= High ? a >> (64 - e) % 64 : a << e;
    }
    return sum ^ (kResultBits <= 32 ? Ops::narrow(scaled) : scaled);
  }
}

/// t += a·K, where a has `Bits` bits, K is one limb of a constant, and t is limb I of `Limbs`.
template <class Ops, std::uint64_t K, int Bits, int I, int Limbs, class Limb>
ECC2K_INLINE void add_multiple(Limb* t, Limb a) {
  static_assert(K == 0 || 64 * I + Bits + std::bit_width(K) - 1 <= 64 * Limbs, "the multiple must fit");
  t[I] = add_scaled<Ops, false, K, Bits, 64>(t[I], a);
  if constexpr (I + 1 < Limbs) t[I + 1] = add_scaled<Ops, true, K, Bits, 64>(t[I + 1], a);
}

/// The limbs beyond an element's fold down at once, as their powers of c have short residues: for m = 131, c^256 has
/// degree 7, and c^192 degree 71. Barrett's method then clears the rest of the top limb, with a quotient of one limb.
template <int M, class Ops>
ECC2K_INLINE Packed<M, Ops> reduce(typename Ops::Limb (&t)[FieldShape<M>::kProductLimbs]) {
  using Shape = FieldShape<M>;
  constexpr int kLimbs = Shape::kLimbs;
  for_each_index<Shape::kProductLimbs - kLimbs>([&](auto excess) {
    constexpr int kFrom = kLimbs + excess;
    for_each_index<kLimbs>([&](auto i) {
      add_multiple<Ops, Shape::residue(kFrom, i), limb_bits(Shape::kProductBits, kFrom), i, kLimbs>(t, t[kFrom]);
    });
  });

  constexpr int kQuotientBits = 64 * kLimbs - Shape::kBits;
  const auto q = add_scaled<Ops, true, Shape::reciprocal(kLimbs), 64, 64>(typename Ops::Limb{}, t[kLimbs - 1]);
  Packed<M, Ops> r{};
  for_each_index<kLimbs>([&](auto i) {
    constexpr int kKeep = limb_bits(Shape::kBits, i);
    auto sum = t[i];
    if constexpr (i > 0) sum = add_scaled<Ops, true, Shape::modulus(i - 1), kQuotientBits, kKeep>(sum, q);
    if constexpr (i > 0 && Shape::modulus(i) == Shape::modulus(0)) {
      sum ^= r.limb[0] ^ t[0];  // the same product again
    } else {
      sum = add_scaled<Ops, false, Shape::modulus(i), kQuotientBits, kKeep>(sum, q);
    }
    r.limb[i] = sum & low_mask(kKeep);
  });
  return r;
}

/// Adds a·b to the two limbs at t, where a is as wide as limb I of an element, and b as limb J.
template <int M, class Ops, int I, int J, class Limb>
ECC2K_INLINE void add_product(Limb* t, Limb a, Limb b) {
  t[0] = Ops::low(a, b, t[0]);
  if constexpr (limb_bits(M + 1, I) + limb_bits(M + 1, J) > 65) t[1] = Ops::high(a, b, t[1]);
}

/// t += a·b, for a short top limb. Its cross terms are Karatsuba's, a_i b_2 + a_2 b_i = (a_i + a_2)(b_i + b_2) +
/// a_i b_i + a_2 b_2, which costs few additions. For the two full limbs that would cost more than it saves.
template <int M, class Ops, class Limb>
ECC2K_INLINE void add_three_limb_product(Limb* t, const Limb* a, const Limb* b) {
  static_assert(limb_bits(M + 1, 2) <= 16);
  const Limb top = Ops::narrow(Ops::low(a[2], b[2], Limb{}));
  Limb low[2] = {};
  Limb middle[2] = {top, Limb{}};
  add_product<M, Ops, 0, 0>(low, a[0], b[0]);
  add_product<M, Ops, 1, 1>(middle, a[1], b[1]);
  t[0] ^= low[0];
  t[1] ^= low[1];
  t[2] ^= low[0] ^ middle[0];
  t[3] ^= low[1] ^ middle[0] ^ middle[1];
  t[4] ^= middle[1] ^ top;
  add_product<M, Ops, 0, 1>(t + 1, a[0], b[1]);
  add_product<M, Ops, 1, 0>(t + 1, a[1], b[0]);
  add_product<M, Ops, 0, 0>(t + 2, a[0] ^ a[2], b[0] ^ b[2]);
  add_product<M, Ops, 1, 1>(t + 3, a[1] ^ a[2], b[1] ^ b[2]);
}

}  // namespace detail

/// a·b + addend. The addend is free, because the multiplier accumulates.
template <int M, class Ops>
ECC2K_INLINE Packed<M, Ops> multiply_add(const Packed<M, Ops>& a, const Packed<M, Ops>& b,
                                         const Packed<M, Ops>& addend) {
  using Shape = FieldShape<M>;
  constexpr int kLimbs = Shape::kLimbs;
  typename Ops::Limb t[Shape::kProductLimbs] = {};
  for_each_index<kLimbs>([&](auto i) { t[i] = addend.limb[i]; });
  if constexpr (kLimbs == 3) {
    detail::add_three_limb_product<M, Ops>(t, a.limb, b.limb);
  } else {
    for_each_index<kLimbs * kLimbs>([&](auto pair) {
      constexpr int kI = pair / kLimbs;
      constexpr int kJ = pair % kLimbs;
      detail::add_product<M, Ops, kI, kJ>(t + kI + kJ, a.limb[kI], b.limb[kJ]);
    });
  }
  return detail::reduce<M, Ops>(t);
}

template <int M, class Ops>
ECC2K_INLINE Packed<M, Ops> operator*(const Packed<M, Ops>& a, const Packed<M, Ops>& b) {
  return multiply_add(a, b, Packed<M, Ops>{});
}

/// a² + addend.
template <int M, class Ops>
ECC2K_INLINE Packed<M, Ops> square_add(const Packed<M, Ops>& a, const Packed<M, Ops>& addend) {
  using Shape = FieldShape<M>;
  typename Ops::Limb t[Shape::kProductLimbs] = {};
  for_each_index<Shape::kLimbs>([&](auto i) { t[i] = addend.limb[i]; });
  for_each_index<Shape::kLimbs>([&](auto i) { detail::add_product<M, Ops, i, i>(t + 2 * i, a.limb[i], a.limb[i]); });
  return detail::reduce<M, Ops>(t);
}

template <int M, class Ops>
ECC2K_INLINE Packed<M, Ops> square(const Packed<M, Ops>& a) {
  return square_add(a, Packed<M, Ops>{});
}

/// The doublings in the Itoh-Tsujii chain for GF(2^m). Link i raises to the power 2^chain_shift(m, i).
constexpr int chain_links(int m) { return std::bit_width(static_cast<unsigned>(m - 1)) - 1; }
constexpr int chain_shift(int m, int link) { return (m - 1) >> (chain_links(m) - link); }

/// 1/a = (a^(2^(M-1) - 1))² by Itoh-Tsujii. `frobenius(link, r)` must return σ^chain_shift(M, link)(r).
template <int M, class Ops, class Frobenius>
ECC2K_INLINE Packed<M, Ops> invert(const Packed<M, Ops>& a, Frobenius frobenius) {
  constexpr int kLinks = chain_links(M);
  Packed<M, Ops> r = a;  // a^(2^k - 1), as k runs through the leading bits of M - 1
  ECC2K_NO_UNROLL
  for (int link = 0; link < kLinks; ++link) {
    r = frobenius(link, r) * r;
    if ((M - 1) >> (kLinks - 1 - link) & 1) r = square(r) * a;
  }
  return square(r);
}

/// p + p' on y² + xy = x³ + ax² + 1, given d = x + x' and slope = (y + y') / d.
template <int M, class Ops>
ECC2K_INLINE Affine<M, Ops> add_along(const Affine<M, Ops>& p, const Packed<M, Ops>& d, const Packed<M, Ops>& slope,
                                      const Packed<M, Ops>& a) {
  const Packed<M, Ops> x = square_add(slope, slope + d + a);
  return {x, multiply_add(slope, p.x + x, x + p.y)};
}

}  // namespace ecc2k::fast
