// Field arithmetic on vectors, with one element in each lane: that of common/fast, with a quicker way for m = 131.
//
// Elements of GF(2^131) need three limbs anyway, so here they are left to fill them. With X = c^64 = γ_64, and because
// γ_i = γ_(263-i) and γ_i γ_j = γ_(i+j) + γ_(i-j),
//
//   X⁴ = γ_256 = γ_7,        X³ = γ_192 + X = γ_71 + X = (γ_7 + 1) X + γ_57.
//
// So the upper half of a product folds down at once, and needs no quotient. Of common/fast, only `+` and `invert` may
// be given such elements.
#pragma once

#include "common/fast/packed.hpp"
#include "host/cpu/machine.hpp"

namespace ecc2k::cpu {

template <int M, class Machine>
using VectorElement = fast::Packed<M, VectorOps<Machine>>;

/// The bits of the polynomials that `*` and `square` take and give.
constexpr int element_bits(int m) { return m == 131 ? 192 : m + 1; }

namespace detail {

/// γ_i as a polynomial in c, by γ_(i+1) = c γ_i + γ_(i-1).
consteval std::uint64_t gamma(int i) {
  std::uint64_t previous = 0;
  std::uint64_t current = 2;
  while (--i > 0) previous = std::exchange(current, current << 1 ^ previous);
  return current;
}

template <class Machine, std::uint64_t K>
ECC2K_INLINE typename Machine::Wide times(typename Machine::Vector a) {
  return Machine::multiply(a, VectorOps<Machine>::broadcast(K));
}

/// w0 + w1 X + t2 X² + t3 X³ + t4 X⁴ + t5 X⁵, in three limbs.
template <class Machine, class Wide, class Vector>
ECC2K_INLINE VectorElement<131, Machine> fold(Wide w0, Wide w1, Vector t2, Vector t3, Vector t4, Vector t5) {
  const Vector u = t3 ^ t5;
  w0 = w0 ^ times<Machine, gamma(57)>(t3);
  if constexpr (Machine::kShiftsPerProduct >= 3) {
    static_assert(gamma(7) == (1 << 7 | 1 << 5 | 1 << 1));
    t2 ^= u >> 57 ^ u >> 59 ^ u >> 63;
    t3 ^= u << 7 ^ u << 5 ^ u << 1 ^ t4 >> 57 ^ t4 >> 59 ^ t4 >> 63;
    return {{Machine::low(w0) ^ t4 << 7 ^ t4 << 5 ^ t4 << 1, Machine::high(w0) ^ Machine::low(w1) ^ t3,
             Machine::high(w1) ^ t2}};
  } else {
    w0 = w0 ^ times<Machine, gamma(7)>(t4);
    w1 = w1 ^ times<Machine, gamma(7)>(u);
    return {{Machine::low(w0), Machine::high(w0) ^ Machine::low(w1) ^ t3, Machine::high(w1) ^ t2}};
  }
}

}  // namespace detail

/// Karatsuba, in six products. w_i is the factor of X^i.
template <class Machine>
ECC2K_INLINE VectorElement<131, Machine> operator*(const VectorElement<131, Machine>& a,
                                                   const VectorElement<131, Machine>& b) {
  const auto& [a0, a1, a2] = a.limb;
  const auto& [b0, b1, b2] = b.limb;
  const auto w4 = Machine::multiply(a2, b2);
  const auto middle = Machine::multiply(a1, b1);
  const auto w3 = Machine::multiply(a1 ^ a2, b1 ^ b2) ^ (middle ^ w4);
  const auto w0 = Machine::multiply(a0, b0);
  const auto w2 = Machine::multiply(a0 ^ a2, b0 ^ b2) ^ (middle ^ w4) ^ w0;
  const auto w1 = Machine::multiply(a0 ^ a1, b0 ^ b1) ^ middle ^ w0;
  return detail::fold<Machine>(w0, w1, Machine::low(w2), Machine::high(w2) ^ Machine::low(w3),
                               Machine::high(w3) ^ Machine::low(w4), Machine::high(w4));
}

template <class Machine>
ECC2K_INLINE VectorElement<131, Machine> square(const VectorElement<131, Machine>& a) {
  const auto& [a0, a1, a2] = a.limb;
  const auto w4 = Machine::multiply(a2, a2);
  const auto w2 = Machine::multiply(a1, a1);
  return detail::fold<Machine>(Machine::multiply(a0, a0), typename Machine::Wide{}, Machine::low(w2), Machine::high(w2),
                               Machine::low(w4), Machine::high(w4));
}

/// The remainder modulo N, by Barrett's method. The quotient depends on the top limb alone.
template <class Machine>
ECC2K_INLINE VectorElement<131, Machine> reduced(const VectorElement<131, Machine>& a) {
  using Shape = fast::FieldShape<131>;
  const auto quotient = Machine::high(detail::times<Machine, Shape::reciprocal(3)>(a.limb[2]));
  const auto w0 = detail::times<Machine, Shape::modulus(0)>(quotient);
  const auto w1 = detail::times<Machine, Shape::modulus(1)>(quotient);
  const auto w2 = detail::times<Machine, Shape::modulus(2)>(quotient);
  return a + VectorElement<131, Machine>{
                 {Machine::low(w0), Machine::high(w0) ^ Machine::low(w1), Machine::high(w1) ^ Machine::low(w2)}};
}

}  // namespace ecc2k::cpu
