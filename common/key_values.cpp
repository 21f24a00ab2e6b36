#include "common/key_values.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <format>
#include <set>

#include "common/error.hpp"
#include "common/text.hpp"

namespace ecc2k {
namespace {

/// The text without the characters in `dropped`.
std::string without(std::string_view text, std::string_view dropped) {
  std::string kept(text);
  std::erase_if(kept, [&](char c) { return dropped.find(c) != std::string_view::npos; });
  return kept;
}

bool consists_of(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

/// Typesetting joins ff, raises exponents, lowers indices and has carets of its own.
std::string as_typed(std::string_view text) {
  constexpr std::pair<std::string_view, std::string_view> kForms[] = {
      {"ﬀ", "ff"}, {"ˆ", "^"}, {"∧", "^"}, {"≔", ":="}, {"ₓ", "x"}, {"ᵧ", "y"}, {"⁰", "0"}, {"¹", "1"},
      {"²", "2"},  {"³", "3"}, {"⁴", "4"}, {"⁵", "5"},  {"⁶", "6"}, {"⁷", "7"}, {"⁸", "8"}, {"⁹", "9"}};
  std::string typed;
  while (!text.empty()) {
    const auto* const form =
        static_cast<unsigned char>(text[0]) < 0x80
            ? std::end(kForms)
            : std::ranges::find_if(kForms, [&](const auto& f) { return text.starts_with(f.first); });
    const bool found = form != std::end(kForms);
    typed += found ? form->second : text.substr(0, 1);
    text.remove_prefix(found ? form->first.size() : 1);
  }
  return typed;
}

/// P_x, px and P x are one key, and so are f and f(x). Empty for any other text.
std::string_view find_key(std::string_view text) {
  const auto letters = [](std::string_view key) { return lower_case(without(key, " _")); };
  const std::string wanted = letters(text);
  if (wanted.starts_with("f(") && wanted.ends_with(')') && wanted.size() <= 7) return "f";
  const auto* const key = std::ranges::find(KeyValues::kKeys, wanted, letters);
  return key == std::end(KeyValues::kKeys) ? std::string_view() : *key;
}

bool is_page_number(std::string_view line) { return line.size() <= 4 && consists_of(line, "0123456789"); }

/// Whether a trimmed line without a key goes on from `above`, the last line of a value.
bool continues_value(std::string_view key, std::string_view above, std::string_view line, bool adjacent) {
  if (above.empty() && adjacent) return true;
  if (key == "f") {
    if (line.starts_with('+')) return !consists_of(line, "+- ");
    return (above.empty() || above.ends_with('+')) && (line == "1" || line.find('+') != std::string_view::npos);
  }
  // The letters that are mistaken for digits count as digits here, so that the error can point at them.
  if (key == "m" || is_page_number(line) || !consists_of(line, "0123456789abcdefABCDEF xXOolI")) return false;
  return adjacent || above.empty() || line.substr(0, line.find(' ')).size() >= 8;
}

/// The bytes of the letter that begins a term, in any script, or none.
std::string_view leading_letter(std::string_view term) {
  if (term.empty()) return {};
  const auto first = static_cast<unsigned char>(term[0]);
  return term.substr(0, std::isalpha(first) != 0 ? 1 : std::countl_one(first));
}

}  // namespace

KeyValues::KeyValues(std::string_view text, std::string name) : name_(std::move(name)) {
  const std::string typed = as_typed(text);
  std::map<std::string_view, std::vector<int>> lines;
  std::string_view open;  // The key whose value the next line may continue.
  int number = 0;
  for (const std::string_view whole : split(typed, '\n')) {
    ++number;
    const std::string_view line = whole.substr(0, whole.find('#'));
    if (trim(line).empty()) continue;
    last_line_ = number;
    if (const std::size_t sign = line.find_first_of(":="); sign != std::string_view::npos) {
      open = find_key(line.substr(0, sign));
      if (open.empty()) continue;
      const std::size_t start = sign + (line.substr(sign).starts_with(":=") ? 2 : 1);
      if (line.find('=', start) != std::string_view::npos) {
        refuse(number, std::format("there is a second = after {}; give each key a line of its own", open));
      }
      entries_[open] = {{std::string(line.substr(start)), number, start + 1}};
      lines[open].push_back(number);
    } else if (!open.empty()) {
      Value& value = entries_.at(open);
      if (continues_value(open, trim(value.back().text), trim(line), value.back().line == number - 1)) {
        value.push_back({std::string(line), number, 1});
      }
    }
  }
  refuse_repeats(lines);
}

void KeyValues::refuse_repeats(const std::map<std::string_view, std::vector<int>>& lines) const {
  const auto count = [&](std::string_view key) { return lines.contains(key) ? lines.at(key).size() : 0; };
  std::string_view first;
  for (const auto& [key, numbers] : lines) {
    if (numbers.size() > 1 && (first.empty() || numbers[1] < lines.at(first)[1])) first = key;
  }
  if (first.empty()) return;

  std::string advice = "give each key once";
  const std::string_view* const next = std::ranges::find(kKeys, first) + 1;
  if (const std::size_t instances = std::min(count("m"), count("f")); instances > 1) {
    advice = std::format("the file holds several instances ({}), so put each in a file of its own", instances);
  } else if (next != std::end(kKeys) && !has(*next)) {
    advice = std::format("{0} is missing, so did you mean {0} here?", *next);
  }
  refuse(lines.at(first)[1], std::format("{} was already given on line {}; {}", first, lines.at(first)[0], advice));
}

void KeyValues::require_keys(std::span<const std::string_view> keys, std::string_view needs) const {
  for (const std::string_view key : keys) {
    if (has(key)) continue;
    refuse(last_line_, std::format("{0} is missing: there is no line `{0} = ...` up to the end; {1}", key, needs));
  }
}

bool KeyValues::drop_wrapped_digits() {
  bool dropped = false;
  for (auto& [key, value] : entries_) {
    const std::size_t kept = trim(value.front().text).empty() ? 2 : 1;
    if (key == "f" || value.size() <= kept) continue;
    value.resize(kept);
    dropped = true;
  }
  return dropped;
}

int KeyValues::decimal(std::string_view key, int max) const {
  return static_cast<int>(parse_decimal(joined(key), label(key, entries_.at(key).back().line), max));
}

Integer KeyValues::hex(std::string_view key) const {
  const Value& value = entries_.at(key);
  // Line by line first, so that a stray character is reported where it stands.
  for (const Piece& piece : value) {
    if (value.size() == 1 || !trim(piece.text).empty()) parse_hex(piece.text, label(key, piece.line), piece.column);
  }
  return parse_hex(joined(key), label(key, value.front().line));
}

std::vector<int> KeyValues::exponents(std::string_view key) const {
  const std::string polynomial = without(joined(key), " {}()");
  const std::string what = label(key, entries_.at(key).front().line) + "'s exponent";
  std::set<int, std::greater<>> exponents;
  std::string variable;
  for (const std::string_view term : split(polynomial, '+')) {
    const std::string letter = lower_case(leading_letter(term));
    if (variable.empty()) variable = letter;
    require(term == "1" || (!letter.empty() && letter == variable), key,
            std::format("{} has the term '{}'; write it like x^131 + x^13 + x^2 + x + 1", key, term));
    int exponent = letter.empty() ? 0 : 1;
    if (std::string_view power = term.substr(letter.size()); !letter.empty() && !power.empty()) {
      // A raised exponent is pasted with no sign before it.
      power.remove_prefix(power.starts_with("**") ? 2 : power.starts_with('^') ? 1 : 0);
      exponent = static_cast<int>(parse_decimal(power, what, kMaxDegree));
    }
    require(exponents.insert(exponent).second, key, std::format("{} has two terms of degree {}", key, exponent));
  }
  return {exponents.begin(), exponents.end()};
}

void KeyValues::require(bool holds, std::string_view key, std::string_view otherwise) const {
  if (holds) return;
  const Value& value = entries_.at(key);
  const std::string extent = std::format(" ({} was read from here to line {})", key, value.back().line);
  refuse(value.front().line, std::format("{}{}", otherwise, value.size() > 1 ? extent : ""));
}

std::string KeyValues::joined(std::string_view key) const {
  std::string text;
  for (const Piece& piece : entries_.at(key)) text += piece.text + ' ';
  return text;
}

std::string KeyValues::label(std::string_view key, int line) const {
  return std::format("{}:{}: {}", name_, line, key);
}

void KeyValues::refuse(int line, std::string_view cause) const {
  throw Error(ExitCode::kBadInput, std::format("{}:{}: {}", name_, line, cause));
}

}  // namespace ecc2k
