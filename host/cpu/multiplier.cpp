#include "host/cpu/multiplier.hpp"

#include <chrono>

namespace ecc2k::cpu {

std::optional<double> bare_products_per_second(const InstructionSet& set, double seconds) {
  const auto stream = set.routines(kDegrees[0]).bare_products;
  if (stream == nullptr) return std::nullopt;
  const auto began = std::chrono::steady_clock::now();
  double products = 0;
  std::chrono::duration<double> elapsed{};
  do {
    products += static_cast<double>(stream());
    elapsed = std::chrono::steady_clock::now() - began;
  } while (elapsed.count() < seconds);
  return products / elapsed.count();
}

std::optional<int> products_per_iteration(const InstructionSet& set, int m) {
  const Routines routines = set.routines(m);
  if (routines.bare_products == nullptr) return std::nullopt;
  return routines.products_per_iteration;
}

}  // namespace ecc2k::cpu
