#include "server/calc.hpp"

#include <algorithm>
#include <format>
#include <iostream>
#include <limits>

#include "common/instance_file.hpp"
#include "common/normal_basis.hpp"
#include "common/text.hpp"

namespace ecc2k::server {
namespace {

/// A curve file and the operands, which an operation takes from left to right.
class Calculation {
 public:
  Calculation(CurveFile file, std::span<const std::string> operands, std::string usage)
      : file_(std::move(file)), operands_(operands), usage_(std::move(usage)) {}

  const Curve& curve() const { return file_.curve; }
  const Field& field() const { return file_.curve.field(); }
  bool has_operand() const { return !operands_.empty(); }

  Integer scalar() { return parse_hex(take("K"), "K"); }

  Element element(std::string_view name) {
    const std::string& operand = take(name);
    const Integer value = parse_hex(operand, name);
    if (bit_length(value) > field().degree()) {
      const bool several_words = trim(operand).find(' ') != std::string_view::npos;
      refuse(std::format("{} has {} bits, but m = {}{}", name, bit_length(value), field().degree(),
                         several_words ? "; words in one pair of quotes are one number, so give X and Y apart" : ""));
    }
    return to_element(value);
  }

  /// The optional J of σ^J, reduced since σ^m is the identity.
  int power() {
    if (!has_operand()) return 1;
    return static_cast<int>(parse_decimal(take("J"), "J", std::numeric_limits<std::uint64_t>::max()) %
                            field().degree());
  }

  Point point() {
    const std::string word = has_operand() ? lower_case(operands_.front()) : "";
    if (!has_operand() || word == "p" || word == "q" || word == "infinity") {
      take("POINT");
      return word == "p" ? base() : word == "q" ? target() : Point::infinity();
    }
    const Point p{element("X"), element("Y")};
    if (!curve().contains(p)) {
      refuse(std::format("({}, {}) is not on the curve of {}; give X and Y in the polynomial basis", to_hex(p.x),
                         to_hex(p.y), file_.name));
    }
    return p;
  }

  const Point& base() const { return named(file_.base, "P"); }
  const Point& target() const { return named(file_.target, "Q"); }

  Point multiple_of_base(const Integer& k) const {
    return curve().multiply(file_.order ? modulo(k, *file_.order) : k, base());
  }

  NormalBasis basis() const {
    if (NormalBasis::exists(field().degree())) return NormalBasis(field());
    refuse(std::format("{}: GF(2^{}) has no type-II normal basis, so it has no weights and no change of basis",
                       file_.name, field().degree()));
  }

  void require_frobenius() const {
    if (curve().a().degree() <= 0 && curve().b().degree() <= 0) return;
    refuse(
        std::format("{}: a or b is outside GF(2), so the Frobenius map takes points off this curve; "
                    "field-frobenius maps a coordinate",
                    file_.name));
  }

  void require_end() const {
    if (has_operand()) refuse(std::format("'{}' is one operand too many; {}", operands_.front(), usage_));
  }

  [[noreturn]] static void refuse(const std::string& cause) { throw Error(ExitCode::kBadInput, cause); }

 private:
  const std::string& take(std::string_view name) {
    if (!has_operand()) refuse(std::format("{} is required; {}", name, usage_));
    const std::string& operand = operands_.front();
    operands_ = operands_.subspan(1);
    return operand;
  }

  const Point& named(const std::optional<Point>& point, std::string_view name) const {
    if (point) return *point;
    refuse(
        std::format("{0}: this operation needs {1}; add the lines `{1}_x = ...` and `{1}_y = ...`", file_.name, name));
  }

  CurveFile file_;
  std::span<const std::string> operands_;
  std::string usage_;
};

struct CalcAnswer {
  std::string line;
  ExitCode code = ExitCode::kDone;
};

CalcAnswer shown(const Element& a) { return {to_hex(a)}; }
CalcAnswer shown(const Point& p) { return {p.infinite ? "infinity" : to_hex(p.x) + ' ' + to_hex(p.y)}; }

struct CalcOperation {
  std::string_view name, operands, result;
  CalcAnswer (*run)(Calculation&);
};

constexpr CalcOperation kCalcOperations[] = {
    {"verify", "K", "Whether [K]P = Q; exits 1 if not",
     [](Calculation& in) {
       const bool holds = in.multiple_of_base(in.scalar()) == in.target();
       return holds ? CalcAnswer{"[K]P = Q"} : CalcAnswer{"[K]P is not Q", ExitCode::kFailed};
     }},
    {"mul", "K [POINT]", "[K]POINT, by default [K]P",
     [](Calculation& in) {
       const Integer k = in.scalar();
       // A given point need not have order n.
       return shown(in.has_operand() ? in.curve().multiply(k, in.point()) : in.multiple_of_base(k));
     }},
    {"add", "POINT POINT", "The sum of two points",
     [](Calculation& in) {
       const Point p = in.point();
       return shown(in.curve().add(p, in.point()));
     }},
    {"negate", "POINT", "The opposite point", [](Calculation& in) { return shown(Curve::negate(in.point())); }},
    {"frobenius", "POINT [J]", "(X^(2^J), Y^(2^J)); a and b must be 0 or 1",
     [](Calculation& in) {
       in.require_frobenius();
       const Point p = in.point();
       return shown(in.curve().frobenius(p, in.power()));
     }},
    {"field-add", "A B", "A + B",
     [](Calculation& in) {
       const Element a = in.element("A");
       return shown(a + in.element("B"));
     }},
    {"field-mul", "A B", "A * B",
     [](Calculation& in) {
       const Element a = in.element("A");
       return shown(in.field().multiply(a, in.element("B")));
     }},
    {"field-square", "A", "A^2", [](Calculation& in) { return shown(in.field().square(in.element("A"))); }},
    {"field-invert", "A", "1 / A",
     [](Calculation& in) {
       const Element a = in.element("A");
       if (a.is_zero()) Calculation::refuse("A is 0, which has no inverse");
       return shown(in.field().invert(a));
     }},
    {"field-frobenius", "A [J]", "A^(2^J)",
     [](Calculation& in) {
       const Element a = in.element("A");
       return shown(in.field().frobenius(a, in.power()));
     }},
    {"to-normal", "A", "A in the type-II normal basis",
     [](Calculation& in) { return shown(Element{in.basis().to_normal(in.element("A")).words}); }},
    {"from-normal", "N", "N, given in that basis, in the polynomial one",
     [](Calculation& in) { return shown(in.basis().from_normal({in.element("N").words})); }},
    {"weight", "A", "The number of ones of A in the normal basis",
     [](Calculation& in) { return CalcAnswer{std::to_string(in.basis().weight(in.element("A")))}; }},
};

const CalcOperation& find_operation(const std::string& name) {
  const auto* const found = std::ranges::find(kCalcOperations, name, &CalcOperation::name);
  if (found != std::end(kCalcOperations)) return *found;
  std::string names;
  for (const CalcOperation& known : kCalcOperations)
    names += std::format("{}{}", names.empty() ? "" : ", ", known.name);
  Calculation::refuse(std::format("there is no operation '{}'; choose from {}", name, names));
}

}  // namespace

ExitCode calc_command(const std::string& instance, const std::string& operation,
                      std::span<const std::string> operands) {
  const CalcOperation& chosen = find_operation(operation);
  Calculation calculation(load_curve_file(instance), operands,
                          std::format("write `calc INSTANCE {} {}`, or see --help", chosen.name, chosen.operands));
  const CalcAnswer answer = chosen.run(calculation);
  calculation.require_end();
  std::cout << answer.line << '\n';
  return answer.code;
}

std::string calc_help() {
  std::string help = "OPERATIONS:\n";
  for (const CalcOperation& known : kCalcOperations) {
    help += std::format("  {:<28}{}\n", std::format("{} {}", known.name, known.operands), known.result);
  }
  return help + R"(
A POINT is P, Q, infinity, or two operands X Y. J is decimal, and 1 by default.
Other operands are hexadecimal, and elements are in the polynomial basis of f.
A file needs m, f, a and b, and P or Q only if the operation uses it.

Example: ecc2k-server calc practice-21 verify 19D8A0

The arithmetic is not constant-time. Do not give it secret keys.
)";
}

}  // namespace ecc2k::server
