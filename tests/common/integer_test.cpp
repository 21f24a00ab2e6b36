#include "common/integer.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace ecc2k {
namespace {

/// Numbers at and beside the ends of words. Those that are all ones carry the most.
std::vector<Integer> awkward_integers() {
  gmp_randclass random(gmp_randinit_mt);
  std::vector<Integer> numbers = {0};
  for (const int bits : {1, 63, 64, 65, 128, 129, 192, 521, 576, 2048}) {
    const Integer power = Integer(1) << bits;
    numbers.insert(numbers.end(), {power, power - 1, 1 - power, random.get_z_bits(bits)});
  }
  return numbers;
}

TEST(Integer, CombaMultipliesAsGmpDoes) {
  // The second modulus is above every product, so all of a product's words are compared.
  for (const Integer& n : {Integer("680564733841876926932320129493409985129"), Integer(Integer(1) << 4100)}) {
    for (const Integer& a : awkward_integers()) {
      for (const Integer& b : awkward_integers())
        ASSERT_EQ(multiply_modulo(a, b, n), modulo(a * b, n)) << a << ' ' << b;
    }
  }
}

TEST(Integer, RaisesToPowersAsGmpDoes) {
  for (const Integer& n : {Integer(1), Integer(2095853), Integer((Integer(1) << 521) - 1)}) {
    for (const Integer& base : awkward_integers()) {
      for (const unsigned long exponent : {0UL, 1UL, 2UL, 40'000'001UL, ~0UL}) {
        Integer expected;
        mpz_powm_ui(expected.get_mpz_t(), base.get_mpz_t(), exponent, n.get_mpz_t());
        ASSERT_EQ(power_modulo(base, exponent, n), expected) << base << ' ' << exponent;
      }
    }
  }
}

}  // namespace
}  // namespace ecc2k
