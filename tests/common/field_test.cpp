#include "common/field.hpp"

#include <gtest/gtest.h>
#include <openssl/bn.h>

#include <memory>
#include <numeric>

#include "common/integer.hpp"
#include "tests/benchmarks/euclid_forms.hpp"
#include "tests/support/helpers.hpp"

namespace ecc2k {
namespace {

using Bignum = std::unique_ptr<BIGNUM, decltype(&BN_free)>;

Bignum to_bignum(const Element& e) {
  BIGNUM* number = nullptr;
  BN_hex2bn(&number, to_hex(e).c_str());
  return {number, BN_free};
}

Element openssl_product(const Field& field, const Element& a, const Element& b) {
  const std::unique_ptr<BN_CTX, decltype(&BN_CTX_free)> context(BN_CTX_new(), BN_CTX_free);
  std::vector<int> exponents = field.exponents();
  exponents.push_back(-1);
  const Bignum product(BN_new(), BN_free);
  EXPECT_EQ(BN_GF2m_mod_mul_arr(product.get(), to_bignum(a).get(), to_bignum(b).get(), exponents.data(), context.get()),
            1);
  Element e;
  for (int i = 0; i < field.degree(); ++i) {
    if (BN_is_bit_set(product.get(), i) != 0) e.flip(i);
  }
  return e;
}

/// 1 + z + ... + z^m is irreducible when m + 1 is a prime with 2 as a primitive root.
std::vector<int> all_ones(int m) {
  std::vector<int> exponents(m + 1);
  std::iota(exponents.rbegin(), exponents.rend(), 0);
  return exponents;
}

class EveryField : public testing::TestWithParam<std::vector<int>> {
 protected:
  Field field{GetParam()};
  RandomElements random{field};
};

// Degrees at and beside word boundaries, and polynomials that are dense or have a term just below the top.
INSTANTIATE_TEST_SUITE_P(, EveryField,
                         testing::ValuesIn(std::vector<std::vector<int>>{{2, 1, 0},
                                                                         {23, 5, 0},
                                                                         {63, 1, 0},
                                                                         {64, 4, 3, 1, 0},
                                                                         {65, 18, 0},
                                                                         {127, 126, 0},
                                                                         {128, 7, 2, 1, 0},
                                                                         {131, 13, 2, 1, 0},
                                                                         all_ones(130),
                                                                         {233, 74, 0},
                                                                         {409, 87, 0},
                                                                         {239, 158, 0},
                                                                         {89, 38, 0},
                                                                         {191, 9, 0},
                                                                         {257, 12, 0},
                                                                         {367, 21, 0},
                                                                         {449, 134, 0},
                                                                         {571, 10, 5, 2, 0},
                                                                         {571, 569, 566, 561, 0}}),
                         [](const auto& test) {
                           return std::to_string(test.param[0]) + "_" + std::to_string(test.param[1]);
                         });

TEST_P(EveryField, IsIrreducible) { EXPECT_TRUE(field.is_irreducible()); }

TEST_P(EveryField, MultipliesAsOpenSslDoes) {
  const Element top = Element::unit(field.degree() - 1);
  EXPECT_EQ(field.square(top), openssl_product(field, top, top));
  for (int i = 0; i < 50; ++i) {
    const Element a = random();
    const Element b = random();
    ASSERT_EQ(field.multiply(a, b), openssl_product(field, a, b));
    ASSERT_EQ(field.square(a), openssl_product(field, a, a));
    ASSERT_EQ(field.multiply_with(comb_product, a, b), openssl_product(field, a, b));
  }
}

TEST_P(EveryField, CombAgreesWithTheFastestProduct) {
  const int words = field.degree() / 64 + 1;
  for (int i = 0; i < 50; ++i) {
    const Element a = random();
    const Element b = random();
    std::vector<std::uint64_t> comb(2 * words, 1);
    std::vector<std::uint64_t> fastest(2 * words, 2);
    comb_product(a.words.data(), b.words.data(), words, comb.data());
    fastest_product()(a.words.data(), b.words.data(), words, fastest.data());
    ASSERT_EQ(comb, fastest);
  }
}

TEST_P(EveryField, Inverts) {
  for (int i = 0; i < 50 + field.degree(); ++i) {
    const Element a = i < field.degree() ? Element::unit(i) : random();
    if (a.is_zero()) continue;
    const Element inverse = field.invert(a);
    ASSERT_TRUE(field.contains(inverse));
    ASSERT_EQ(field.multiply(a, inverse), Element::unit(0));
  }
  EXPECT_THROW(field.invert({}), std::domain_error);
}

// Short elements, and those with short inverses, make a remainder skip whole words.
TEST_P(EveryField, InvertsAsThePlainAlgorithmDoes) {
  for (int bits = 1; bits <= field.degree(); ++bits) {
    const Element a = to_element(to_integer(random()) >> (field.degree() - bits) | 1);
    const Element inverse = bench::plain_inverse(field, a);
    ASSERT_EQ(field.invert(a), inverse) << to_hex(a);
    ASSERT_EQ(field.invert(inverse), a) << to_hex(a);
  }
}

// The modulus need not be irreducible for this, so every size of it and of its tail can be tried.
TEST(Field, FoldsAsItReducesInShiftsAtEveryDegree) {
  for (int m = 2; m <= kMaxDegree; ++m) {
    for (const int tail : {1, 63, 64, 127, 128, m / 2, m / 2 + 1}) {
      if (tail >= m) continue;
      const Field field({m, tail, 0});
      const Element ones = to_element((Integer(1) << m) - 1);
      const Element a = RandomElements(field)();
      ASSERT_EQ(field.multiply(a, ones), field.multiply_with(comb_product, a, ones)) << m << ' ' << tail;
      ASSERT_EQ(field.square(ones), field.multiply_with(comb_product, ones, ones)) << m << ' ' << tail;
    }
  }
}

TEST(Field, HasNoInverseOfAFactorOfTheModulus) {
  // z^2k + 1 = (z^k + 1)², for factors that end in each word.
  for (const int k : {1, 31, 63, 64, 65, 128, 200, 285}) {
    EXPECT_THROW(Field({2 * k, 0}).invert(Element::unit(k) + Element::unit(0)), std::domain_error) << k;
  }
}

TEST_P(EveryField, FrobeniusHasOrderM) {
  const Element a = random();
  EXPECT_EQ(field.frobenius(a, field.degree()), a);
}

TEST(Field, FindsThe186IrreduciblePolynomialsOfDegree11) {
  int count = 0;
  for (int low = 0; low < 1 << 11; ++low) {
    std::vector<int> exponents = {11};
    for (int e = 10; e >= 0; --e) {
      if (low >> e & 1) exponents.push_back(e);
    }
    count += Field(exponents).is_irreducible() ? 1 : 0;
  }
  EXPECT_EQ(count, 186);
}

TEST(Field, RefusesMalformedExponents) {
  for (const std::vector<int>& exponents : std::vector<std::vector<int>>{{}, {1, 0}, {572, 0}, {5, 5, 0}, {5, 0, 2}}) {
    EXPECT_THROW(Field{exponents}, std::invalid_argument);
  }
}

}  // namespace
}  // namespace ecc2k
