#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace ecc2k {

constexpr int kMaxDegree = 571;
constexpr int kMaxWords = kMaxDegree / 64 + 1;

using Words = std::array<std::uint64_t, kMaxWords>;

/// The coefficients of a field element in some basis. The basis is part of the type, so mixing two does not compile.
template <class Basis>
struct Bits {
  Words words{};

  static Bits unit(int index) {
    Bits bits;
    bits.flip(index);
    return bits;
  }

  bool test(int index) const { return (words[index / 64] >> (index % 64) & 1) != 0; }
  void flip(int index) { words[index / 64] ^= std::uint64_t{1} << (index % 64); }
  bool is_zero() const { return *this == Bits{}; }

  /// The index of the highest set bit, or -1.
  int degree() const {
    for (int i = kMaxWords - 1; i >= 0; --i) {
      if (words[i] != 0) return 64 * i + std::bit_width(words[i]) - 1;
    }
    return -1;
  }

  Bits& operator+=(const Bits& other) {
#pragma GCC unroll 16
    for (int i = 0; i < kMaxWords; ++i) words[i] ^= other.words[i];
    return *this;
  }
  friend Bits operator+(Bits a, const Bits& b) { return a += b; }
  /// The first word nearly always decides, and saves a call.
  bool operator==(const Bits& other) const { return words[0] == other.words[0] && words == other.words; }
};

/// Bit i is the coefficient of z^i, where z is a root of the instance's f.
using Element = Bits<struct PolynomialBasisTag>;

/// Bit i − 1 is the coefficient of ζ^i + ζ^-i.
using NormalElement = Bits<struct NormalBasisTag>;

}  // namespace ecc2k
