#pragma once

#include <vector>

#include "common/bits.hpp"
#include "common/carryless.hpp"
#include "common/folded_product.hpp"

namespace ecc2k {

/// GF(2)[z] modulo f, which is GF(2^m) when f is irreducible. Operands must have degree below m. Not constant-time.
class Field {
 public:
  /// f is the sum of z^e over `exponents`, which descend from m, with 2 ≤ m ≤ 571.
  explicit Field(std::vector<int> exponents);

  int degree() const { return exponents_.front(); }
  const std::vector<int>& exponents() const { return exponents_; }
  /// f itself.
  const Element& modulus() const { return modulus_; }
  bool contains(const Element& a) const { return a.degree() < degree(); }
  bool is_irreducible() const;

  Element multiply(const Element& a, const Element& b) const {
    return folded_.usable() ? folded_.multiply(a, b) : multiply_with(product_, a, b);
  }
  Element square(const Element& a) const {
    return folded_.usable() ? folded_.square(a) : multiply_with(product_, a, a);
  }
  /// a·b by the given product and a reduction in shifts, which suit every f and every processor.
  Element multiply_with(CarrylessProduct product, const Element& a, const Element& b) const;
  /// σ^j(a) = a^(2^j).
  Element frobenius(Element a, int j) const;
  /// Throws std::domain_error if a has no inverse.
  Element invert(const Element& a) const;

 private:
  std::vector<int> exponents_;
  Element modulus_;
  int words_;  ///< Enough for f itself.
  FoldedProduct folded_;
  CarrylessProduct product_ = fastest_product();
};

}  // namespace ecc2k
