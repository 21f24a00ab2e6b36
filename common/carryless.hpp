// Products of polynomials over GF(2). Each takes factors of `words` words, and overwrites 2 · `words` of the product.
#pragma once

#include <cstdint>

namespace ecc2k {

using CarrylessProduct = void (*)(const std::uint64_t* a, const std::uint64_t* b, int words, std::uint64_t* product);

/// The left-to-right comb with four-bit windows, which runs anywhere.
void comb_product(const std::uint64_t* a, const std::uint64_t* b, int words, std::uint64_t* product);

/// PCLMULQDQ where the processor has it, and the comb elsewhere.
CarrylessProduct fastest_product();

/// sum += a · z^shift, where a has `words` words. It touches one more word of the sum than that.
inline void add_shifted(std::uint64_t* sum, const std::uint64_t* a, int words, unsigned shift) {
  sum += shift / 64;
  shift %= 64;
  std::uint64_t carry = 0;
  for (int i = 0; i < words; ++i) {
    sum[i] ^= a[i] << shift | carry;
    carry = a[i] >> 1 >> (63 - shift);
  }
  sum[words] ^= carry;
}

}  // namespace ecc2k
