// The two forms of the extended Euclidean algorithm that Kovtun and Bulakh compare. They differ from each other only as
// the paper's do. The plain one is also the check of the form that ships.
#pragma once

#include <algorithm>
#include <bit>
#include <utility>

#include "common/field.hpp"

namespace ecc2k::bench {

/// cofactor · a = remainder modulo f. Each has room for a shift of any amount.
struct EuclidRow {
  std::uint64_t remainder[2 * kMaxWords] = {};
  std::uint64_t cofactor[2 * kMaxWords] = {};

  EuclidRow(const Element& value, std::uint64_t factor) {
    std::ranges::copy(value.words, remainder);
    cofactor[0] = factor;
  }

  /// Of the remainder, searching down from word `top`.
  int degree(int top) const {
    while (top > 0 && remainder[top] == 0) --top;
    return 64 * top + std::bit_width(remainder[top]) - 1;
  }

  Element result() const {
    Element e;
    std::copy_n(cofactor, kMaxWords, e.words.begin());
    return e;
  }
};

/// 1/a for a ≠ 0. Every step finds both degrees afresh, and touches all words.
inline Element plain_inverse(const Field& field, const Element& a) {
  const int top = field.degree() / 64;
  EuclidRow rows[2] = {{a, 1}, {field.modulus(), 0}};
  EuclidRow* u = &rows[0];
  EuclidRow* v = &rows[1];
  for (int degree = u->degree(top); degree > 0; degree = u->degree(top)) {
    int shift = degree - v->degree(top);
    if (shift < 0) {
      std::swap(u, v);
      shift = -shift;
    }
    add_shifted(u->remainder, v->remainder, top + 1, shift);
    add_shifted(u->cofactor, v->cofactor, top + 1, shift);
  }
  return u->result();
}

/// Likewise, but it remembers the degrees, and touches only significant words.
inline Element modified_inverse(const Field& field, const Element& a) {
  const int m = field.degree();
  EuclidRow rows[2] = {{a, 1}, {field.modulus(), 0}};
  EuclidRow* u = &rows[0];
  EuclidRow* v = &rows[1];
  int v_degree = m;
  for (int degree = u->degree(m / 64); degree > 0; degree = u->degree(degree / 64)) {
    if (degree < v_degree) {
      std::swap(u, v);
      std::swap(degree, v_degree);
    }
    add_shifted(u->remainder, v->remainder, v_degree / 64 + 1, degree - v_degree);
    add_shifted(u->cofactor, v->cofactor, (m - degree) / 64 + 1, degree - v_degree);
  }
  return u->result();
}

}  // namespace ecc2k::bench
