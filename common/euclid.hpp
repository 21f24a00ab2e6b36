// Inversion of polynomials over GF(2), by the extended Euclidean algorithm as Kovtun and Bulakh modified it.
#pragma once

#include "common/bits.hpp"

namespace ecc2k {

/// 1/a modulo f, or zero if they have a common factor. The degree of a must be below that of f.
Element euclid_inverse(const Element& a, const Element& f);

}  // namespace ecc2k
