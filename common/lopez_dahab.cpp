// Each formula is written in rounds, with a blank line between two. The products of one round are independent strands,
// which a processor overlaps. docs/arithmetic.md compares this with the textbook order, and with threads.
#include "common/lopez_dahab.hpp"

namespace ecc2k::lopez_dahab {

Projective lift(const Point& p) { return p.infinite ? Projective{} : Projective{p.x, p.y, Element::unit(0)}; }

Point to_affine(const Field& field, const Projective& p) {
  if (p.z.is_zero()) return Point::infinity();
  const Element inverse = field.invert(p.z);
  return {field.multiply(p.x, inverse), field.multiply(p.y, field.square(inverse))};
}

Projective twice(const Curve& curve, const Projective& p) {
  const Field& f = curve.field();
  const Element zz = f.square(p.z);
  const Element xx = f.square(p.x);
  const Element yy = f.square(p.y);

  const Element z4 = f.square(zz);
  const Element z = f.multiply(xx, zz);
  const Element x4 = f.square(xx);

  const Element bz4 = curve.times_b(z4);
  const Element az = curve.times_a(z);

  const Element x = x4 + bz4;
  return {x, f.multiply(bz4, z) + f.multiply(x, az + yy + bz4), z};
}

Projective add(const Curve& curve, const Projective& p, const Point& q) {
  if (p.z.is_zero()) return lift(q);
  const Field& f = curve.field();
  const Element zz = f.square(p.z);
  const Element dx = f.multiply(q.x, p.z) + p.x;

  // The slope is rise / run.
  const Element rise = f.multiply(q.y, zz) + p.y;
  if (dx.is_zero()) return rise.is_zero() ? twice(curve, p) : Projective{};
  const Element run = f.multiply(dx, p.z);
  const Element dx2 = f.square(dx);

  const Element rise2 = f.square(rise);
  const Element z = f.square(run);
  const Element slope_z = f.multiply(rise, run);
  const Element dx2_run = f.multiply(dx2, run);

  const Element x = rise2 + slope_z + dx2_run + curve.times_a(z);
  const Element z2 = f.square(z);
  const Element qx_z = f.multiply(q.x, z);

  return {x, f.multiply(q.x + q.y, z2) + f.multiply(slope_z + z, x + qx_z), z};
}

}  // namespace ecc2k::lopez_dahab
