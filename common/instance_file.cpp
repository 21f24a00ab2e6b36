#include "common/instance_file.hpp"

#include <format>

#include "common/builtin_instances.hpp"
#include "common/error.hpp"
#include "common/files.hpp"
#include "common/key_values.hpp"
#include "common/text.hpp"

namespace ecc2k {
namespace {

Field read_field(const KeyValues& in, int m) {
  const std::vector<int> exponents = in.exponents("f");
  in.require(exponents.front() == m, "f", std::format("f has degree {}, but m = {}", exponents.front(), m));
  Field field(exponents);
  in.require(field.is_irreducible(), "f", "f is reducible, so it does not define a field");
  return field;
}

Element read_element(const KeyValues& in, std::string_view key, int m) {
  const Integer value = in.hex(key);
  in.require(bit_length(value) <= m, key, std::format("{} has {} bits, but m = {}", key, bit_length(value), m));
  return to_element(value);
}

/// n, on a curve whose number of points is known.
Integer read_factor(const KeyValues& in, const Integer& points) {
  const Integer n = in.hex("n");
  const std::string rule = std::format("it must be an odd prime factor of the curve's order, {}", to_hex(points));
  in.require(n <= 2 || n > points || is_prime(n), "n", "n is composite, so it is the wrong order: " + rule);
  in.require(n > 2 && points % n == 0, "n", "n is the wrong order: " + rule);
  if (in.has("h")) {
    const Integer cofactor = points / n;
    in.require(in.hex("h") == cofactor, "h",
               std::format("h is wrong: the curve's order divided by n is {}", to_hex(cofactor)));
  }
  return n;
}

/// n, on any curve. By Hasse's theorem the number of points is within 2 sqrt(2^m) of 2^m + 1.
Integer read_order(const KeyValues& in, const Curve& curve) {
  const int m = curve.field().degree();
  if (curve.a().degree() <= 0 && curve.b().degree() == 0) {
    return read_factor(in, koblitz_order(m, curve.a().is_zero() ? 0 : 1));
  }
  const Integer size = Integer(1) << m;
  const Integer reach = sqrt(Integer(4 * size));
  const Integer n = in.hex("n");
  in.require(
      n > 2 && n <= size + 1 + reach, "n",
      std::format("n is the wrong order: it must be an odd prime, and at most {}", to_hex(Integer(size + 1 + reach))));
  in.require(is_prime(n), "n", "n is composite; the order of P must be prime, or else leave n out");
  if (in.has("h")) {
    const Integer points = in.hex("h") * n;
    in.require(points % 2 == 0 && abs(points - size - 1) <= reach, "h",
               std::format("h or n is wrong: no such curve over GF(2^{}) has h * n points", m));
  }
  return n;
}

/// Nothing if neither coordinate is given.
std::optional<Point> read_point(const KeyValues& in, const Curve& curve, const std::optional<Integer>& n,
                                std::string_view name) {
  const std::string x = std::format("{}_x", name);
  const std::string y = std::format("{}_y", name);
  if (!in.has(x) && !in.has(y)) return std::nullopt;
  const std::string_view keys[] = {x, y};
  in.require_keys(keys, "a point needs both its coordinates");
  const int m = curve.field().degree();
  const Point point{read_element(in, x, m), read_element(in, y, m)};
  in.require(
      curve.contains(point), x,
      std::format("{0} is not on the curve; check {0}_x and {0}_y, which must be in the polynomial basis", name));
  in.require(!n || curve.multiply(*n, point).infinite, x,
             std::format("{} has the wrong order: it is on the curve, but outside the subgroup of order n", name));
  return point;
}

Instance read_instance(const KeyValues& in, const std::string& name) {
  in.require_keys(KeyValues::kKeys, "an instance needs m, f, a, b, h, n, P_x, P_y, Q_x and Q_y");
  const int m = in.decimal("m", kMaxDegree);
  in.require(m > 10 && is_prime(m), "m", std::format("m = {} is unsupported: it must be a prime above 10", m));
  Field field = read_field(in, m);
  in.require(in.hex("a") <= 1, "a", "a must be 0 or 1: only Koblitz curves are supported, except by `calc`");
  in.require(in.hex("b") == 1, "b", "b must be 1: only Koblitz curves are supported, except by `calc`");
  const Curve curve(std::move(field), to_element(in.hex("a")), Element::unit(0));
  const Integer n = read_order(in, curve);
  const Integer cofactor = in.hex("h");
  in.require(cofactor % n != 0, "n", "n is unsupported: its square divides the curve's order");
  const Point base = *read_point(in, curve, n, "P");
  const Point target = *read_point(in, curve, n, "Q");
  return {name, curve, cofactor, n, base, target, frobenius_eigenvalue(m, curve.a().is_zero() ? 0 : 1, n)};
}

CurveFile read_curve_file(const KeyValues& in, const std::string& name) {
  in.require_keys(std::span(KeyValues::kKeys).first(4), "a curve needs m, f, a and b");
  const int m = in.decimal("m", kMaxDegree);
  in.require(m >= 2, "m", std::format("m = {} is unsupported: it must be from 2 to {}", m, kMaxDegree));
  const Curve curve{read_field(in, m), read_element(in, "a", m), read_element(in, "b", m)};
  in.require(!curve.b().is_zero(), "b", "b is 0, which makes the curve singular");
  const auto n = in.has("n") ? std::optional(read_order(in, curve)) : std::nullopt;
  const auto h = in.has("h") ? std::optional(in.hex("h")) : std::nullopt;
  return {name, curve, h, n, read_point(in, curve, n, "P"), read_point(in, curve, n, "Q")};
}

/// A line of bare digits is the rest of the number above it, or else stray text such as a date. A point on the curve
/// tells which. If there is none, or neither reading is sound, the first stands.
template <class Result>
Result read_either_way(Result (*read)(const KeyValues&, const std::string&), std::string_view text,
                       const std::string& name) {
  KeyValues in(text, name);
  try {
    return read(in, name);
  } catch (const Error& first) {
    if (!(in.has("P_x") || in.has("Q_x")) || !in.drop_wrapped_digits()) throw;
    try {
      return read(in, name);
    } catch (const Error&) {
      throw Error(first);
    }
  }
}

template <class Result>
Result load_with(Result (*parse)(std::string_view, const std::string&), const std::string& name_or_path) {
  const std::string lower = lower_case(name_or_path);
  std::error_code unknown;
  const bool is_file = std::filesystem::exists(name_or_path, unknown) || unknown;
  std::string names;
  for (const BuiltinInstance& builtin : builtin_instances()) {
    if (builtin.name == name_or_path || (builtin.name == lower && !is_file)) return parse(builtin.text, lower);
    names += std::format("{}{}", names.empty() ? "" : ", ", builtin.name);
  }
  if (!is_file) {
    throw Error(ExitCode::kBadInput,
                std::format("{} is neither a file nor a built-in instance ({})", name_or_path, names));
  }
  return parse(read_text_file(name_or_path, kMaxInstanceBytes, "instance"), name_or_path);
}

/// In groups of eight digits, as Certicom prints them.
std::string grouped_hex(const Integer& value, int bits) {
  std::string text = std::format("{:0>{}}", to_hex(value), (bits + 7) / 8 * 2);
  for (auto end = std::ssize(text) - 8; end > 0; end -= 8) text.insert(end, " ");
  return text;
}

}  // namespace

Instance parse_instance(std::string_view text, const std::string& name) {
  return read_either_way(read_instance, text, name);
}

Instance load_instance(const std::string& name_or_path) { return load_with(parse_instance, name_or_path); }

CurveFile parse_curve_file(std::string_view text, const std::string& name) {
  return read_either_way(read_curve_file, text, name);
}

CurveFile load_curve_file(const std::string& name_or_path) { return load_with(parse_curve_file, name_or_path); }

std::string format_instance(const Instance& instance) {
  std::string f;
  for (const int e : instance.curve.field().exponents()) {
    f += std::format("{}{}", f.empty() ? "" : " + ", e == 0 ? "1" : e == 1 ? "x" : std::format("x^{}", e));
  }
  const auto number = [](const Integer& value) { return grouped_hex(value, bit_length(value)); };
  const auto element = [&](const Element& value) { return grouped_hex(to_integer(value), instance.m()); };
  return std::format("m = {}\nf = {}\na = {}\nb = 1\nh = {}\nn = {}\nP_x = {}\nP_y = {}\nQ_x = {}\nQ_y = {}\n",
                     instance.m(), f, instance.a(), number(instance.cofactor), number(instance.order),
                     element(instance.base.x), element(instance.base.y), element(instance.target.x),
                     element(instance.target.y));
}

}  // namespace ecc2k
