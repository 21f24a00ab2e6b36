// Comba's multiplication of integers, with the delayed carry of Brumnik, Kovtun, Okhrimenko and Kavun.
#pragma once

#include <cstdint>
#include <span>

namespace ecc2k {

/// Overwrites a.size() + b.size() words of the product. The least significant word is first, and neither factor may be
/// empty or overlap the product.
void comba_product(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b, std::uint64_t* product);

}  // namespace ecc2k
