#include "common/field.hpp"

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <utility>

#include "common/euclid.hpp"

namespace ecc2k {
namespace {

Element polynomial_of(const std::vector<int>& exponents) {
  if (exponents.empty() || exponents.front() < 2 || exponents.front() > kMaxDegree || exponents.back() < 0 ||
      std::ranges::adjacent_find(exponents, std::less_equal()) != exponents.end()) {
    throw std::invalid_argument("a field's exponents must descend from a degree of 2 to 571");
  }
  Element f;
  for (const int e : exponents) f.flip(e);
  return f;
}

}  // namespace

Field::Field(std::vector<int> exponents)
    : exponents_(std::move(exponents)),
      modulus_(polynomial_of(exponents_)),
      words_(degree() / 64 + 1),
      folded_(modulus_) {}

Element Field::multiply_with(CarrylessProduct product, const Element& a, const Element& b) const {
  std::uint64_t t[2 * kMaxWords + 1];
  product(a.words.data(), b.words.data(), words_, t);
  t[2 * words_] = 0;

  // z^m is the sum of f's other terms. Each round folds the part above z^m back, and lowers its degree.
  const int top = words_ - 1;
  const int offset = degree() % 64;
  for (int excess = degree() - 1; excess > 0;) {
    const int count = (excess + 63) / 64;
    std::uint64_t high[kMaxWords];
    for (int i = 0; i < count; ++i) high[i] = t[top + i] >> offset | t[top + i + 1] << 1 << (63 - offset);
    t[top] &= (std::uint64_t{1} << offset) - 1;
    for (int i = 1; i <= count; ++i) t[top + i] = 0;
    for (std::size_t e = 1; e < exponents_.size(); ++e) add_shifted(t, high, count, exponents_[e]);
    excess -= degree() - (exponents_.size() > 1 ? exponents_[1] : 0);
  }

  Element remainder;
  for (int i = 0; i < words_; ++i) remainder.words[i] = t[i];
  return remainder;
}

Element Field::frobenius(Element a, int j) const {
  for (int i = 0; i < j; ++i) a = square(a);
  return a;
}

Element Field::invert(const Element& a) const {
  const Element inverse = euclid_inverse(a, modulus_);
  if (inverse.is_zero()) throw std::domain_error("division by zero in the field");
  return inverse;
}

// Ben-Or's test: an irreducible factor of degree d would also divide z^(2^d) + z.
bool Field::is_irreducible() const {
  const Element z = Element::unit(1);
  Element power = z;
  for (int d = 1; d <= degree() / 2; ++d) {
    power = square(power);
    if (euclid_inverse(power + z, modulus_).is_zero()) return false;
  }
  return true;
}

}  // namespace ecc2k
