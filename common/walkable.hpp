// The fields that have a walk.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

namespace ecc2k {

/// The degrees that some engine other than the reference walks.
inline constexpr std::array kFastDegrees = {131, 89, 83, 41, 23};

/// The degrees of instances that the reference engine walks.
std::vector<int> walkable_degrees();

/// "131, 89, 83"
std::string list_degrees(std::span<const int> degrees);

}  // namespace ecc2k
