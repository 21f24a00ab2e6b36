#include "host/settings.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <cstdlib>
#include <format>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/text.hpp"

namespace ecc2k {
namespace {

constexpr std::size_t kMostBytes = 1 << 16;

[[noreturn]] void refuse(const std::string& source, const std::string& cause) {
  throw Error(ExitCode::kBadInput, std::format("{}: {}", source, cause));
}

std::string to_text(const toml::node& node, const std::string& name, const std::string& source) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  if (const auto* number = node.as_floating_point()) return std::format("{}", number->get());
  if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
  const toml::array* list = node.as_array();
  if (list == nullptr || name != "devices") refuse(source, name + " must be text in quotes, a number, true or false");
  std::string joined;
  for (const toml::node& member : *list) joined += (joined.empty() ? "" : ",") + to_text(member, "a device", source);
  return joined;
}

bool is_path(const std::string& name) { return name.ends_with("-file") || name.ends_with("-dir") || name == "lease"; }

/// No shell has seen it, and the file may be read from any directory.
std::string locate(const std::string& path, const std::filesystem::path& file) {
  const char* home = std::getenv("HOME");
  return path.starts_with("~/") && home != nullptr ? home + path.substr(1) : (file.parent_path() / path).string();
}

/// The library's own words can quote the line, and a token is sometimes put where its file's name belongs.
std::string describe(const toml::parse_error& error, std::string_view text) {
  if (error.description().find("redefine") != std::string_view::npos) return "this setting is given twice";
  const toml::source_position& place = error.source().begin;
  const std::vector<std::string_view> lines = split(text, '\n');
  const std::string_view line = place.line - 1 < lines.size() ? lines[place.line - 1] : "";
  const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
  const char* const advice = has("“") || has("”") || has("‘") || has("’") ? "use straight quotes, not curly ones"
                             : has("=") ? "write name = \"value\", or a number in digits alone"
                                        : "write name = \"value\", or begin a remark with #";
  return std::format("this is not TOML from column {} on; {}", place.column, advice);
}

toml::table parse(const std::filesystem::path& file) {
  const std::string text = read_text_file(file, kMostBytes, "settings");
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    refuse(std::format("{}:{}", file.string(), error.source().begin.line), describe(error, text));
  }
}

}  // namespace

Settings::Settings(const std::optional<std::filesystem::path>& file, const std::set<std::string>& names) {
  if (!file) return;
  for (const auto& [key, node] : parse(*file)) {
    const std::string source = std::format("{}:{}", file->string(), key.source().begin.line);
    std::string name = lower_case(key.str());
    std::ranges::replace(name, '_', '-');
    if (name == "device") name = "devices";
    if (node.is_table()) refuse(source, std::format("settings have no sections; remove [{}]", key.str()));
    if (name == "token") refuse(source, "the token belongs in a file of its own; name that with token-file");
    if (!names.contains(name))
      refuse(source, std::format("there is no setting '{}'; see `ecc2k run --help`", key.str()));
    const std::string text = to_text(node, name, source);
    if (trim(text).empty()) refuse(source, name + " is empty; give it a value, or remove it");
    const auto [entry, added] =
        from_file_.try_emplace(name, is_path(name) ? locate(text, *file) : std::string(trim(text)), source);
    if (!added) refuse(source, "this setting is given twice, also at " + entry->second.source);
  }
}

std::optional<Settings::Value> Settings::find(const std::string& name) const {
  if (auto value = from_environment(name)) return value;
  const auto value = from_file_.find(name);
  return value == from_file_.end() ? std::nullopt : std::optional(value->second);
}

std::optional<Settings::Value> Settings::from_environment(const std::string& name) {
  std::string variable = "ECC2K_";
  for (const char letter : name) variable += letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
  const char* value = std::getenv(variable.c_str());
  if (value == nullptr || *value == 0) return std::nullopt;
  return Value{value, variable};
}

}  // namespace ecc2k
