#include "common/curve.hpp"

#include "common/lopez_dahab.hpp"

namespace ecc2k {

bool Curve::contains(const Point& p) const {
  if (p.infinite) return true;
  if (!field_.contains(p.x) || !field_.contains(p.y)) return false;
  return field_.multiply(p.y, p.y + p.x) == field_.multiply(field_.square(p.x), p.x + a_) + b_;
}

Point Curve::add(const Point& p, const Point& q) const {
  if (p.infinite) return q;
  if (q.infinite) return p;
  if (p.x == q.x && q == negate(p)) return Point::infinity();
  const Element slope = p.x == q.x ? p.x + field_.multiply(p.y, field_.invert(p.x))
                                   : field_.multiply(p.y + q.y, field_.invert(p.x + q.x));
  const Element x = field_.square(slope) + slope + p.x + q.x + a_;
  return {x, field_.multiply(slope, p.x + x) + x + p.y};
}

Point Curve::multiply(const Integer& k, const Point& p) const {
  if (p.infinite) return p;
  if (k < 0) return multiply(-k, negate(p));
  using lopez_dahab::Projective;
  const auto twice = [this](const Projective& r) { return lopez_dahab::twice(*this, r); };
  const auto sum = [this](const Projective& r, const Point& q) { return lopez_dahab::add(*this, r, q); };
  return lopez_dahab::to_affine(field_, lopez_dahab::multiply(k, p, twice, sum));
}

Point Curve::frobenius(const Point& p, int j) const {
  Point image = p;
  for (int i = 0; i < j; ++i) {
    image.x = field_.square(image.x);
    image.y = field_.square(image.y);
  }
  return image;
}

}  // namespace ecc2k
