#include "common/comba.hpp"

#include <algorithm>

namespace ecc2k {

// The halves of a column's products are summed apart, each in two words, so no carry passes between them until the
// column ends.
void comba_product(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b, std::uint64_t* product) {
  const std::size_t columns = a.size() + b.size() - 1;
  __uint128_t low = 0;
  for (std::size_t k = 0; k < columns; ++k) {
    __uint128_t high = 0;
    const std::size_t end = std::min(k + 1, a.size());
    for (std::size_t i = k < b.size() ? 0 : k + 1 - b.size(); i < end; ++i) {
      const __uint128_t term = static_cast<__uint128_t>(a[i]) * b[k - i];
      low += static_cast<std::uint64_t>(term);
      high += term >> 64;
    }
    product[k] = static_cast<std::uint64_t>(low);
    low = high + (low >> 64);
  }
  product[columns] = static_cast<std::uint64_t>(low);
}

}  // namespace ecc2k
