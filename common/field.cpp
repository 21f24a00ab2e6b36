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

/// z^m is the sum of f's other terms. Each round folds the part of t above z^m back, which lowers its degree by `gap`.
void fold_excess(std::uint64_t* t, const std::vector<int>& exponents, int gap) {
  const int top = exponents.front() / 64;
  const int offset = exponents.front() % 64;
  for (int excess = exponents.front() - 1; excess > 0; excess -= gap) {
    const int count = (excess + 63) / 64;
    std::uint64_t high[kMaxWords];
    for (int i = 0; i < count; ++i) high[i] = t[top + i] >> offset | t[top + i + 1] << 1 << (63 - offset);
    t[top] &= (std::uint64_t{1} << offset) - 1;
    for (int i = 1; i <= count; ++i) t[top + i] = 0;
    for (std::size_t e = 1; e < exponents.size(); ++e) add_shifted(t, high, count, exponents[e]);
  }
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

  // Folding costs an addition for each term in each round, and long division one for every second bit.
  const int gap = degree() - (exponents_.size() > 1 ? exponents_[1] : 0);
  if (std::ssize(exponents_) <= gap) {
    fold_excess(t, exponents_, gap);
  } else {
    for (int i = 2 * degree() - 2; i >= degree(); --i) {
      if ((t[i / 64] >> (i % 64) & 1) != 0) add_shifted(t, modulus_.words.data(), words_, i - degree());
    }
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
