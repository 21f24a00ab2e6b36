#pragma once

#include <gmpxx.h>

#include <string>

#include "common/bits.hpp"

namespace ecc2k {

using Integer = mpz_class;

inline int bit_length(const Integer& a) { return a == 0 ? 0 : static_cast<int>(mpz_sizeinbase(a.get_mpz_t(), 2)); }
inline bool test_bit(const Integer& a, int index) { return mpz_tstbit(a.get_mpz_t(), index) != 0; }
bool is_prime(const Integer& a);

/// The residue in 0..n − 1, also of a negative number.
Integer modulo(const Integer& a, const Integer& n);
/// These two multiply by Comba's method, and leave the division to GMP.
Integer multiply_modulo(const Integer& a, const Integer& b, const Integer& n);
Integer power_modulo(const Integer& base, unsigned long exponent, const Integer& n);
/// Throws std::domain_error if a has no inverse.
Integer invert_modulo(const Integer& a, const Integer& n);
/// Uniform in 1..n − 1, from the system's generator.
Integer random_nonzero_below(const Integer& n);

/// An element's coefficients as the bits of an integer, and back. The integer must be below 2^576.
Integer to_integer(const Element& a);
Element to_element(const Integer& a);

/// Upper case, without a prefix or leading zeros.
std::string to_hex(const Integer& a);
inline std::string to_hex(const Element& a) { return to_hex(to_integer(a)); }

}  // namespace ecc2k
