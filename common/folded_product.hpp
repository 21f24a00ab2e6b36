// Products modulo f = z^m + tail, wholly on PCLMULQDQ and unrolled for each size, for an f whose tail is short.
#pragma once

#include <cstdint>

#include "common/bits.hpp"

namespace ecc2k {

class FoldedProduct {
 public:
  struct Modulus {
    std::uint64_t tail[2];
    int offset;  ///< m mod 64.
  };

  explicit FoldedProduct(const Element& f);

  /// Whether the processor has the instruction, and the tail's degree is at most m / 2 and below 128.
  bool usable() const { return multiply_ != nullptr; }

  Element multiply(const Element& a, const Element& b) const { return multiply_(modulus_, a, b); }
  Element square(const Element& a) const { return square_(modulus_, a); }

 private:
  Modulus modulus_{};
  Element (*multiply_)(const Modulus&, const Element&, const Element&) = nullptr;
  Element (*square_)(const Modulus&, const Element&) = nullptr;
};

}  // namespace ecc2k
