// Laws of the reference arithmetic on random fields and curves. RC_PARAMS="seed=7 max_success=5000" tries other cases.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cstdlib>
#include <format>
#include <utility>

#include "common/builtin_instances.hpp"
#include "common/instance_file.hpp"
#include "common/normal_basis.hpp"
#include "common/text.hpp"
#include "tests/common/generators.hpp"

namespace ecc2k {

// RapidCheck prints a counterexample with these.
template <class Basis>
std::ostream& operator<<(std::ostream& out, const Bits<Basis>& a) {
  return out << to_hex(Element{a.words});
}

static std::ostream& operator<<(std::ostream& out, const Point& p) {
  return p.infinite ? out << "infinity" : out << '(' << p.x << ", " << p.y << ')';
}

namespace {

#ifdef __SANITIZE_ADDRESS__
constexpr int kCases = 20;
#else
constexpr int kCases = 100;
#endif

/// RapidCheck would take a new seed in every run. It obeys the last of a repeated key, so a user's seed wins.
class FixedSeed : public testing::Environment {
  void SetUp() override {
    const char* const given = std::getenv("RC_PARAMS");
    setenv("RC_PARAMS", std::format("seed=130 max_success={} {}", kCases, given == nullptr ? "" : given).c_str(), 1);
  }
};

const testing::Environment* const kFixedSeed = testing::AddGlobalTestEnvironment(new FixedSeed);

// Polynomials as the bits of GMP's integers, a bit at a time: these share no code with Field.

Integer modulus_of(const Field& field) {
  Integer f = 0;
  for (const int e : field.exponents()) f += Integer(1) << e;
  return f;
}

Integer naive_remainder(Integer a, const Integer& f) {
  while (bit_length(a) >= bit_length(f)) a ^= f << (bit_length(a) - bit_length(f));
  return a;
}

Integer naive_gcd(Integer a, Integer b) {
  while (b != 0) a = std::exchange(b, naive_remainder(a, b));
  return a;
}

Element naive_product(const Field& field, const Element& a, const Element& b) {
  const Integer factor = to_integer(a);
  Integer product = 0;
  for (int i = 0; i < field.degree(); ++i) {
    if (b.test(i)) product ^= factor << i;
  }
  return to_element(naive_remainder(product, modulus_of(field)));
}

Point naive_multiple(const Curve& curve, const Integer& k, Point p) {
  const Integer size = abs(k);
  Point sum = Point::infinity();
  for (int i = 0; i < bit_length(size); ++i, p = curve.add(p, p)) {
    if (test_bit(size, i)) sum = curve.add(sum, p);
  }
  return k < 0 ? Curve::negate(sum) : sum;
}

void describe(const Field& field) { RC_LOG() << "f = " << to_hex(modulus_of(field)) << '\n'; }

void describe(const Curve& curve) {
  describe(curve.field());
  RC_LOG() << "a = " << curve.a() << ", b = " << curve.b() << '\n';
}

/// Sums of these meet every special case of the group law.
std::vector<Point> related_points(const Curve& curve) {
  const Point p = draw::point(curve);
  const Point two = draw::point_of_order_two(curve);
  return {Point::infinity(), two, p, Curve::negate(p), curve.add(p, p), curve.add(p, two), draw::point(curve)};
}

/// Of either sign, and small, or of up to twice the field's size.
Integer draw_scalar(const Curve& curve) {
  const Integer k = draw::integer(draw::between(0, draw::between(0, 3) == 0 ? 4 : 2 * curve.field().degree() + 70));
  return draw::between(0, 1) == 0 ? k : Integer(-k);
}

RC_GTEST_PROP(AnyModulus, MultipliesAsTheNaiveProductDoes, ()) {
  const Field f = draw::ring();
  describe(f);
  const Element a = draw::element(f);
  const Element b = draw::element(f);
  const Element full = to_element((Integer(1) << f.degree()) - 1);
  RC_ASSERT(f.multiply(a, b) == naive_product(f, a, b));
  RC_ASSERT(f.multiply(full, full) == naive_product(f, full, full));
  RC_ASSERT(f.square(a) == naive_product(f, a, a));
  RC_ASSERT(f.square(full) == f.multiply(full, full));
}

RC_GTEST_PROP(AnyModulus, MakesACommutativeRing, ()) {
  const Field f = draw::ring();
  describe(f);
  const Element a = draw::element(f);
  const Element b = draw::element(f);
  const Element c = draw::element(f);
  const Element ab = f.multiply(a, b);
  RC_ASSERT(f.multiply(b, a) == ab);
  RC_ASSERT(f.multiply(ab, c) == f.multiply(a, f.multiply(b, c)));
  RC_ASSERT(f.multiply(a, b + c) == ab + f.multiply(a, c));
  RC_ASSERT(f.multiply(a, Element::unit(0)) == a);
}

RC_GTEST_PROP(AnyModulus, InvertsJustWhatIsCoprimeToIt, ()) {
  const Field f = draw::ring();
  describe(f);
  const Element a = draw::element(f);
  if (naive_gcd(modulus_of(f), to_integer(a)) == 1) {
    RC_ASSERT(f.contains(f.invert(a)));
    RC_ASSERT(naive_product(f, a, f.invert(a)) == Element::unit(0));
  } else {
    RC_ASSERT_THROWS_AS(f.invert(a), std::domain_error);
  }
}

RC_GTEST_PROP(AnyField, DividesAndHasAFrobeniusMapOfOrderM, ()) {
  const int m = draw::degree();
  const Field f = draw::field(m, draw::between(0, 1) == 1);
  describe(f);
  const Element a = draw::element(f);
  const Element b = draw::element(f);
  const int j = draw::between(0, m);
  RC_ASSERT(f.frobenius(a, 1) == naive_product(f, a, a));
  RC_ASSERT(f.frobenius(f.frobenius(a, j), m - j) == a);
  RC_ASSERT(f.frobenius(f.multiply(a, b), j) == f.multiply(f.frobenius(a, j), f.frobenius(b, j)));
  RC_ASSERT(f.frobenius(a + b, j) == f.frobenius(a, j) + f.frobenius(b, j));
  if (!b.is_zero()) RC_ASSERT(naive_product(f, f.multiply(a, f.invert(b)), b) == a);
}

RC_GTEST_PROP(AnyCurve, IsAnAbelianGroup, ()) {
  const Curve curve = draw::curve();
  describe(curve);
  const std::vector<Point> points = related_points(curve);
  const Point r = *rc::gen::elementOf(points);
  for (const Point& p : points) {
    RC_ASSERT(curve.add(p, Point::infinity()) == p);
    RC_ASSERT(curve.add(p, Curve::negate(p)) == Point::infinity());
    for (const Point& q : points) {
      const Point sum = curve.add(p, q);
      RC_ASSERT(curve.contains(sum));
      RC_ASSERT(curve.add(q, p) == sum);
      RC_ASSERT(curve.add(sum, r) == curve.add(p, curve.add(q, r)));
    }
  }
}

RC_GTEST_PROP(AnyCurve, ContainsOnlyAPointAndItsOppositeAboveAnX, ()) {
  const Curve curve = draw::curve();
  describe(curve);
  const Point p = draw::point(curve);
  const Element error = draw::element(curve.field());
  RC_ASSERT(curve.contains(p) && curve.contains(Curve::negate(p)));
  RC_ASSERT(curve.contains({p.x, p.y + error}) == (error.is_zero() || error == p.x));
}

RC_GTEST_PROP(AnyCurve, MultipliesAsItAdds, ()) {
  const Curve curve = draw::curve();
  describe(curve);
  const Point p = draw::point(curve);
  const Point two = draw::point_of_order_two(curve);
  const Integer k = draw_scalar(curve);
  const Integer l = draw_scalar(curve);
  const Point kp = curve.multiply(k, p);
  RC_ASSERT(kp == naive_multiple(curve, k, p));
  RC_ASSERT(curve.multiply(k + l, p) == curve.add(kp, curve.multiply(l, p)));
  RC_ASSERT(curve.multiply(k * l, p) == curve.multiply(l, kp));
  RC_ASSERT(curve.multiply(k, two) == (test_bit(k, 0) ? two : Point::infinity()));
  RC_ASSERT(curve.multiply(k, Point::infinity()) == Point::infinity());
}

RC_GTEST_PROP(AnyKoblitzCurve, HasItsOrderAndItsFrobeniusEquation, ()) {
  const int m = draw::degree();
  const int a = draw::between(0, 1);
  const Curve curve(draw::field(m, false), to_element(a), Element::unit(0));
  describe(curve);
  const Point p = draw::point(curve);
  const int rest = draw::between(-3, 3);
  RC_ASSERT(curve.multiply(koblitz_order(m, a) * draw::between(-2, 2) + rest, p) == naive_multiple(curve, rest, p));
  // σ² + 2 = (−1)^(1−a) σ.
  const Point image = curve.frobenius(p, 1);
  RC_ASSERT(curve.add(curve.frobenius(p, 2), curve.add(p, p)) == (a == 1 ? image : Curve::negate(image)));
}

RC_GTEST_PROP(AnyNormalBasis, KeepsSumsProductsAndWeights, ()) {
  int m = std::max(11, draw::degree());
  while (!NormalBasis::exists(m)) --m;
  const Field f = draw::field(m, false);
  describe(f);
  const NormalBasis basis(f);
  const Element a = draw::element(f);
  const Element b = draw::element(f);
  RC_ASSERT(basis.from_normal(basis.to_normal(a)) == a);
  RC_ASSERT(basis.to_normal(a + b) == basis.to_normal(a) + basis.to_normal(b));
  RC_ASSERT(basis.weight(a) == static_cast<int>(mpz_popcount(to_integer({basis.to_normal(a).words}).get_mpz_t())));

  const Element conjugate = f.frobenius(a, draw::between(0, m));
  RC_ASSERT(basis.weight(conjugate) == basis.weight(a));
  RC_ASSERT(basis.least_conjugate(conjugate) == basis.least_conjugate(a));
  RC_ASSERT(to_integer({basis.least_conjugate(a).words}) <= to_integer({basis.to_normal(conjugate).words}));

  // γ_i γ_j = γ_(i+j) + γ_(i−j), where γ_0 = 0 and γ_i = γ_(2m+1−i).
  const auto gamma = [&](int i) {
    return i == 0 ? Element{} : basis.from_normal(NormalElement::unit(std::min(i, 2 * m + 1 - i) - 1));
  };
  const int i = draw::between(1, m);
  const int j = draw::between(1, i);
  RC_ASSERT(f.multiply(gamma(i), gamma(j)) == gamma(i + j) + gamma(i - j));
}

RC_GTEST_PROP(AnyElement, IsReadAsItIsWritten, ()) {
  const Element a = to_element(draw::integer(draw::degree()));
  RC_ASSERT(to_element(parse_hex(to_hex(a), "a")) == a);
  RC_ASSERT(to_element(parse_hex("0x00" + lower_case(to_hex(a)), "a")) == a);
}

RC_GTEST_PROP(AnyPlantedInstance, IsReadAsItIsWritten, ()) {
  const auto builtin = builtin_instances();
  const Instance base = load_instance(std::string(builtin[draw::between(0, std::ssize(builtin) - 1)].name));
  const Integer k = 1 + draw::integer(base.m()) % (base.order - 1);
  const Instance planted = base.planted(k);
  const Instance read = parse_instance(format_instance(planted), "planted");
  RC_ASSERT(read.fingerprint() == planted.fingerprint());
  RC_ASSERT(read.is_logarithm(k));
  RC_ASSERT(format_instance(read) == format_instance(planted));
}

}  // namespace
}  // namespace ecc2k
