// Points in López-Dahab coordinates, which are doubled and added without an inversion.
#pragma once

#include "common/curve.hpp"

namespace ecc2k::lopez_dahab {

/// The point (x/z, y/z²), or infinity when z = 0.
struct Projective {
  Element x, y, z;
};

Projective lift(const Point& p);
Point to_affine(const Field& field, const Projective& p);

Projective twice(const Curve& curve, const Projective& p);
/// q must not be infinity.
Projective add(const Curve& curve, const Projective& p, const Point& q);

/// The digits of k ≥ 0 in its non-adjacent form, from the top. They are 1, 0 or −1, and two in three are 0.
template <class Visit>
void for_each_signed_digit(const Integer& k, Visit visit) {
  const Integer triple = 3 * k;
  for (int i = bit_length(triple) - 1; i > 0; --i) visit(int{test_bit(triple, i)} - int{test_bit(k, i)});
}

/// [k]p for k ≥ 0, by the given formulas.
template <class Twice, class Add>
Projective multiply(const Integer& k, const Point& p, Twice twice_of, Add sum_of) {
  const Point negative = Curve::negate(p);
  Projective sum{};
  for_each_signed_digit(k, [&](int digit) {
    sum = twice_of(sum);
    if (digit != 0) sum = sum_of(sum, digit > 0 ? p : negative);
  });
  return sum;
}

}  // namespace ecc2k::lopez_dahab
