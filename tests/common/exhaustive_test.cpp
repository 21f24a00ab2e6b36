// practice-21 is small enough to try every element of its field and every point of its group.
#include <gtest/gtest.h>

#include <array>
#include <unordered_set>
#include <utility>

#include "common/campaign.hpp"
#include "common/instance_file.hpp"

namespace ecc2k {
namespace {

constexpr int kM = 23;
constexpr std::uint64_t kElements = std::uint64_t{1} << kM;
constexpr std::uint64_t kOrder = 0x1FFAED;
constexpr std::uint64_t kOrbits = (kOrder - 1) / (2 * kM);

/// Modulo z^23 + z^5 + 1, a bit at a time.
std::uint64_t small_product(std::uint64_t a, std::uint64_t b) {
  std::uint64_t product = 0;
  for (int i = kM - 1; i >= 0; --i) {
    product = product << 1 ^ (product >> (kM - 1)) * (kElements | 0b100001) ^ (b >> i & 1) * a;
  }
  return product;
}

TEST(WholeField, SquaresAndInverts) {
  const Field field = load_instance("practice-21").curve.field();
  for (std::uint64_t a = 1; a < kElements; ++a) {
    ASSERT_EQ(field.square({{a}}), Element{{small_product(a, a)}}) << a;
    const Element inverse = field.invert({{a}});
    ASSERT_TRUE(field.contains(inverse)) << a;
    ASSERT_EQ(small_product(a, inverse.words[0]), 1) << a;
    ASSERT_EQ(field.multiply({{a}}, inverse), Element::unit(0)) << a;
  }
}

TEST(WholeField, ChangesBasisAndBack) {
  const NormalBasis basis(load_instance("practice-21").curve.field());
  for (std::uint64_t a = 0; a < kElements; ++a) {
    const NormalElement normal = basis.to_normal({{a}});
    ASSERT_EQ(basis.from_normal(normal), Element{{a}}) << a;
    ASSERT_EQ(basis.weight({{a}}), std::popcount(normal.words[0])) << a;
  }
}

/// Has [k]P for every k, by repeated addition.
class WholeGroup : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(instance.order, kOrder);
    Point sum = instance.base;
    for (std::uint64_t k = 1; k < kOrder; ++k, sum = curve.add(sum, instance.base)) {
      ASSERT_TRUE(!sum.infinite && curve.contains(sum)) << k;
      table_[k] = {static_cast<std::uint32_t>(sum.x.words[0]), static_cast<std::uint32_t>(sum.y.words[0])};
    }
    ASSERT_TRUE(sum.infinite);
  }

  Point multiple(std::uint64_t k) const {
    const auto [x, y] = table_[k % kOrder];
    return k % kOrder == 0 ? Point::infinity() : Point{{{x}}, {{y}}};
  }

  /// Calls `visit` with the logarithms of each orbit ±σ^i(R), the least first.
  template <class Visit>
  void for_each_orbit(Visit visit) const {
    std::vector<bool> seen(kOrder);
    for (std::uint64_t least = 1; least < kOrder && !HasFailure(); ++least) {
      std::vector<std::uint64_t> orbit;
      for (std::uint64_t k = least; !seen[k]; k = k * lambda % kOrder) {
        seen[k] = seen[kOrder - k] = true;
        orbit.insert(orbit.end(), {k, kOrder - k});
      }
      if (!orbit.empty()) visit(orbit);
    }
  }

  const Campaign campaign{load_instance("practice-21")};
  const Instance& instance = campaign.instance();
  const Curve& curve = instance.curve;
  const std::uint64_t lambda = instance.lambda.get_ui();

 private:
  std::vector<std::array<std::uint32_t, 2>> table_{kOrder};
};

TEST_F(WholeGroup, HasDistinctPointsThatNegateDoubleAndConjugateAsTheirLogarithms) {
  std::vector<bool> has_x(kElements);
  for (std::uint64_t k = 1; k < kOrder; ++k) {
    const Point p = multiple(k);
    // Only the opposite, which is in the other half, shares its x.
    ASSERT_EQ(has_x[p.x.words[0]], k > kOrder / 2) << k;
    has_x[p.x.words[0]] = true;
    ASSERT_NE(Curve::negate(p), p) << k;
    ASSERT_EQ(Curve::negate(p), multiple(kOrder - k)) << k;
    ASSERT_TRUE(curve.add(p, Curve::negate(p)).infinite) << k;
    ASSERT_EQ(curve.add(p, p), multiple(2 * k)) << k;
    ASSERT_EQ(curve.frobenius(p, 1), multiple(k * lambda)) << k;
  }
}

TEST_F(WholeGroup, MultipliesAsItAddsByEveryScalarAndPastBothEnds) {
  for (std::int64_t k = -4096; std::cmp_less_equal(k, kOrder + 4096); ++k) {
    ASSERT_EQ(curve.multiply(k, instance.base), multiple(kOrder + k)) << k;
  }
}

// One factor for a whole orbit means that the step commutes with σ and with negation.
TEST_F(WholeGroup, StepsEachOrbitByOneFactor) {
  for_each_orbit([&](const std::vector<std::uint64_t>& orbit) {
    const int weight = campaign.weight(multiple(orbit[0]));
    ASSERT_EQ(weight % 2, instance.a()) << orbit[0];
    const std::uint64_t factor = 1 + power_modulo(instance.lambda, 3 + weight / 2 % 8, instance.order).get_ui();
    for (const std::uint64_t k : orbit) {
      const Point p = multiple(k);
      ASSERT_EQ(campaign.weight(p), weight) << k;
      const Point next = campaign.step(p, Campaign::jump(weight));
      ASSERT_FALSE(next.infinite) << k;
      ASSERT_EQ(next, multiple(k * factor)) << k;
    }
  });
}

TEST_F(WholeGroup, HasOneHashForEachOrbit) {
  std::unordered_set<std::uint64_t> hashes;
  for_each_orbit([&](const std::vector<std::uint64_t>& orbit) {
    ASSERT_EQ(orbit.size(), 2 * kM) << orbit[0];
    const std::uint64_t hash = campaign.hash(multiple(orbit[0]));
    for (const std::uint64_t k : orbit) ASSERT_EQ(campaign.hash(multiple(k)), hash) << k;
    hashes.insert(hash);
  });
  EXPECT_EQ(hashes.size(), kOrbits);
}

}  // namespace
}  // namespace ecc2k
