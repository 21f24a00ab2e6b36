// All that the fast engines assume about a field, worked out at compile time.
//
// GF(2^M) has a type-II normal basis γ_i = ζ^i + ζ^-i, i = 1..M. With c = γ_1, the powers c, c², ..., c^M are the
// optimal polynomial basis. Polynomials without a constant term stay so when they are multiplied modulo
// N = c · (the minimal polynomial of c), so N is the modulus, and bit 0 of an element is always clear.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace ecc2k::fast {

/// The bits that limb `index` holds of a number with `bits` bits.
constexpr int limb_bits(int bits, int index) { return std::clamp(bits - 64 * index, 0, 64); }

constexpr std::uint64_t low_mask(int bits) { return bits >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << bits) - 1; }

template <int M>
struct FieldShape {
  static constexpr int kBits = M + 1;
  static constexpr int kLimbs = M / 64 + 1;
  static constexpr int kProductBits = 2 * M + 1;
  static constexpr int kProductLimbs = 2 * M / 64 + 1;
  static constexpr int kQuotientBits = M;
  static_assert(kBits % 64 != 0, "the leading term of the modulus must fit in an element's limbs");

  /// σ(γ_i) = γ_conjugate(i), since γ_i² = γ_2i and γ_i = γ_(2M+1-i).
  static constexpr int conjugate(int i) { return 2 * i > M ? 2 * M + 1 - 2 * i : 2 * i; }

  /// Limb `index` of N.
  static constexpr std::uint64_t modulus(int index) { return modulus_limbs()[index]; }

  /// The limb of the power series 1/N whose weight is c^(-64 index).
  static constexpr std::uint64_t reciprocal(int index) {
    const Limbs n = modulus_limbs();
    Limbs remainder{1};
    std::uint64_t digits = 0;
    for (int i = 0; i < 64 * index; ++i) {
      remainder = times_c(remainder);
      const bool digit = (remainder[kBits / 64] >> (kBits % 64) & 1) != 0;
      if (digit) remainder = add(remainder, n);
      digits = digits << 1 | static_cast<std::uint64_t>(digit);
    }
    return digits;
  }

  /// Limb `index` of c^(64 power) modulo N.
  static constexpr std::uint64_t residue(int power, int index) {
    const Limbs n = modulus_limbs();
    Limbs remainder{1};
    for (int i = 0; i < 64 * power; ++i) {
      remainder = times_c(remainder);
      if (remainder[kBits / 64] >> (kBits % 64) & 1) remainder = add(remainder, n);
    }
    return remainder[index];
  }

 private:
  using Limbs = std::array<std::uint64_t, kLimbs>;

  static constexpr Limbs times_c(Limbs a) {
    for (int i = kLimbs - 1; i >= 0; --i) a[i] = a[i] << 1 | (i > 0 ? a[i - 1] >> 63 : 0);
    return a;
  }

  static constexpr Limbs add(Limbs a, const Limbs& b) {
    for (int i = 0; i < kLimbs; ++i) a[i] ^= b[i];
    return a;
  }

  // γ_(i+1) = c γ_i + γ_(i-1) gives each γ as a polynomial in c, and ζ^(2M+1) = 1 makes γ_(M+1) + γ_M vanish.
  static constexpr Limbs modulus_limbs() {
    Limbs previous{0};
    Limbs current{2};
    for (int i = 1; i <= M; ++i) {
      const Limbs next = add(times_c(current), previous);
      previous = current;
      current = next;
    }
    return add(current, previous);
  }
};

}  // namespace ecc2k::fast
