#include "common/walkable.hpp"

#include <format>

#include "common/integer.hpp"
#include "common/normal_basis.hpp"

namespace ecc2k {

std::vector<int> walkable_degrees() {
  std::vector<int> degrees;
  for (int m = 11; m <= kMaxDegree; ++m) {
    if (is_prime(m) && NormalBasis::exists(m)) degrees.push_back(m);
  }
  return degrees;
}

std::string list_degrees(std::span<const int> degrees) {
  std::string list;
  for (const int m : degrees) list += std::format("{}{}", list.empty() ? "" : ", ", m);
  return list;
}

}  // namespace ecc2k
