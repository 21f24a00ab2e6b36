// Instances, and other binary curves, in Certicom's `key = value` form.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/instance.hpp"

namespace ecc2k {

constexpr std::size_t kMaxInstanceBytes = 65536;

/// Reads and checks an instance. Throws Error (bad input) with `name`, the line and the cause.
Instance parse_instance(std::string_view text, const std::string& name);

/// A built-in name, or else a file. Throws likewise.
Instance load_instance(const std::string& name_or_path);

std::string format_instance(const Instance& instance);

/// Any curve y² + xy = x³ + ax² + b with b ≠ 0 and 2 ≤ m ≤ 571, and what else its file gives.
struct CurveFile {
  std::string name;  ///< For messages only.
  Curve curve;
  std::optional<Integer> cofactor;
  std::optional<Integer> order;  ///< n, an odd prime.
  std::optional<Point> base;     ///< P: on the curve, and of order n if there is an n.
  std::optional<Point> target;   ///< Q, likewise.
};

/// As parse_instance and load_instance, but only m, f, a and b are required.
CurveFile parse_curve_file(std::string_view text, const std::string& name);
CurveFile load_curve_file(const std::string& name_or_path);

}  // namespace ecc2k
