#pragma once

#include "common/field.hpp"
#include "common/integer.hpp"

namespace ecc2k {

struct Point {
  Element x, y;
  bool infinite = false;

  static Point infinity() { return {.infinite = true}; }
  bool operator==(const Point&) const = default;
};

/// y² + xy = x³ + ax² + b. All but `contains` need points on the curve, and handle every special case.
class Curve {
 public:
  Curve(Field field, const Element& a, const Element& b)
      : field_(std::move(field)), a_(a), b_(b), a_degree_(a.degree()), b_degree_(b.degree()) {}

  const Field& field() const { return field_; }
  const Element& a() const { return a_; }
  const Element& b() const { return b_; }
  /// a·e and b·e, which need no product on a Koblitz curve.
  Element times_a(const Element& e) const { return scale(a_, a_degree_, e); }
  Element times_b(const Element& e) const { return scale(b_, b_degree_, e); }

  bool contains(const Point& p) const;
  static Point negate(const Point& p) { return {p.x, p.x + p.y, p.infinite}; }
  Point add(const Point& p, const Point& q) const;
  /// [k]p, for any integer k. Not constant-time.
  Point multiply(const Integer& k, const Point& p) const;
  /// σ^j(p), which is on the curve when a and b are in GF(2).
  Point frobenius(const Point& p, int j) const;

 private:
  Element scale(const Element& coefficient, int degree, const Element& e) const {
    if (degree > 0) return field_.multiply(coefficient, e);
    return degree == 0 ? e : Element{};
  }

  Field field_;
  Element a_, b_;
  int a_degree_, b_degree_;
};

}  // namespace ecc2k
