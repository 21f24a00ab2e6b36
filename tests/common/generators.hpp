// Random fields, elements, curves and points, for use inside a RapidCheck property.
#pragma once

#include <rapidcheck.h>

#include <algorithm>
#include <functional>
#include <random>
#include <vector>

#include "common/curve.hpp"

namespace ecc2k::draw {

/// From `least` to `most`, evenly from the first case on.
inline int between(int least, int most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

/// Half of all degrees are at or beside a word boundary, or at an end of the range.
inline int degree() {
  if (between(0, 1) == 0) return between(2, kMaxDegree);
  return std::clamp(64 * between(0, kMaxWords) + between(-1, 1), 2, kMaxDegree);
}

/// Below 2^bits. Words of all zeros or all ones provoke carries and sudden falls in degree.
inline Integer integer(int bits) {
  const auto any = rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>());
  const auto plain = rc::gen::element<std::uint64_t>(0, 1, ~std::uint64_t{0});
  const auto word = rc::gen::weightedOneOf<std::uint64_t>({{1, plain}, {4, any}});
  Integer value = 0;
  for (const auto w : *rc::gen::container<std::vector<std::uint64_t>>(bits / 64 + 1, word)) value = (value << 64) + w;
  return value & ((Integer(1) << bits) - 1);
}

inline Element element(const Field& field) {
  return to_element(integer(between(0, 3) == 0 ? between(0, field.degree()) : field.degree()));
}

inline std::mt19937_64 engine() { return std::mt19937_64(between(0, 1 << 30)); }

/// z^m + 1, with up to three more terms or with about half of them, all below z^limit.
inline Field modulus(int m, bool dense, int limit, std::mt19937_64& random) {
  std::vector<int> exponents = {m, 0};
  for (int i = 0; i < (dense ? limit : 3); ++i) {
    if (!dense || random() % 2 == 0) exponents.push_back(dense ? i : static_cast<int>(random() % limit));
  }
  std::ranges::sort(exponents, std::greater());
  exponents.erase(std::ranges::unique(exponents).begin(), exponents.end());
  return Field(exponents);
}

/// Any modulus, so most are reducible.
inline Field ring() {
  const int m = degree();
  const bool dense = between(0, 1) == 1;
  const int limit = between(0, 1) == 0 ? m : between(1, m);
  std::mt19937_64 random = engine();
  return modulus(m, dense, limit, random);
}

/// The search tries hundreds of moduli, so a large one has no terms in its upper half, which are slow to reduce by.
inline Field field(int m, bool dense) {
  std::mt19937_64 random = engine();
  for (;;) {
    Field candidate = modulus(m, dense, m <= 66 ? m : m / 2, random);
    if (candidate.exponents().size() % 2 == 1 && candidate.is_irreducible()) return candidate;
  }
}

/// Koblitz curves, and those with a = 0 or 1, are as common as the rest.
inline Curve curve() {
  const Field f = field(degree(), false);
  const Element a = between(0, 1) == 0 ? to_element(between(0, 1)) : element(f);
  const Element b = between(0, 1) == 0 ? Element{} : element(f);
  return {f, a, b.is_zero() ? Element::unit(0) : b};
}

/// (0, √b).
inline Point point_of_order_two(const Curve& curve) {
  return {{}, curve.field().frobenius(curve.b(), curve.field().degree() - 1)};
}

/// With y = xs, the equation is s² + s = c = x + a + b/x². If c has trace 0 and t has trace 1, the sum of
/// c^(2^j) t^(2^i) over 0 ≤ i < j < m solves it. A tiny curve may have no such point.
inline Point point(const Curve& curve) {
  const Field& f = curve.field();
  std::mt19937_64 random = engine();
  const auto any = [&] {
    Element e;
    std::ranges::generate(e.words, std::ref(random));
    return to_element(to_integer(e) >> (64 * kMaxWords - f.degree()));
  };
  for (int attempt = 0; attempt < 200; ++attempt) {
    const Element x = any();
    if (x.is_zero()) continue;
    Element c = x + curve.a() + f.multiply(curve.b(), f.invert(f.square(x)));
    Element t = any();
    Element s, lower;
    for (int j = 0; j < f.degree(); ++j, c = f.square(c), lower += t, t = f.square(t)) s += f.multiply(c, lower);
    if (f.square(s) + s == c) return {x, f.multiply(x, s)};
  }
  return point_of_order_two(curve);
}

}  // namespace ecc2k::draw
