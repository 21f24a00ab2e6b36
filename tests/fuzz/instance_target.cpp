#include <optional>
#include <regex>

#include "common/error.hpp"
#include "common/instance_file.hpp"
#include "common/text.hpp"
#include "tests/fuzz/targets.hpp"

namespace ecc2k::fuzz {
namespace {

template <class Result>
std::optional<Result> parsed_or_refused(Result (*parse)(std::string_view, const std::string&), std::string_view text) {
  try {
    return parse(text, "file");
  } catch (const Error& error) {
    static const std::regex place("^file:[1-9][0-9]*: ");
    require(error.code() == ExitCode::kBadInput, "a refusal is not bad input");
    require(std::regex_search(error.what(), place, std::regex_constants::match_continuous),
            "a refusal does not name the file and a line");
    return std::nullopt;
  }
}

bool check_instance_text(std::string_view text) {
  const std::optional<CurveFile> file = parsed_or_refused(parse_curve_file, text);
  if (const std::optional<Instance> instance = parsed_or_refused(parse_instance, text)) {
    require(parse_instance(format_instance(*instance), "copy").fingerprint() == instance->fingerprint(),
            "an instance changes when it is written and read");
    require(instance->curve.multiply(instance->lambda, instance->base) == instance->curve.frobenius(instance->base, 1),
            "lambda does not act as the Frobenius map");
    require(file && file->base == instance->base && file->target == instance->target && file->order == instance->order,
            "an instance is something else as a curve file");
  }
  return file.has_value();
}

}  // namespace

bool fuzz_instance(ByteView input) {
  // An instance from a server or an export is not decoded first.
  const std::string raw(input.begin(), input.end());
  const std::string decoded = decode_text(input);
  if (raw != decoded) check_instance_text(raw);
  return check_instance_text(decoded);
}

}  // namespace ecc2k::fuzz
