#include "common/text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <format>
#include <utility>

#include "common/error.hpp"

namespace ecc2k {
namespace {

std::u32string decode_utf16(ByteView bytes, bool big_endian) {
  std::u32string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const char32_t unit = big_endian ? bytes[i] << 8 | bytes[i + 1] : bytes[i + 1] << 8 | bytes[i];
    const bool completes_pair = unit >> 10 == 0x37 && !text.empty() && text.back() >> 10 == 0x36;
    if (completes_pair) {
      text.back() = 0x10000 + ((text.back() & 0x3ff) << 10 | (unit & 0x3ff));
    } else {
      text += unit;
    }
  }
  std::ranges::replace_if(text, [](char32_t code) { return code >= 0xd800 && code < 0xe000; }, U'\ufffd');
  return text;
}

/// A byte that is not part of a UTF-8 sequence stands for itself, as in Latin-1.
std::u32string decode_utf8(ByteView bytes) {
  std::u32string text;
  while (!bytes.empty()) {
    std::size_t length = std::countl_one(bytes[0]);
    const auto continues = [](std::uint8_t byte) { return byte >> 6 == 2; };
    const bool sequence = length >= 2 && length <= 4 && length <= bytes.size() &&
                          std::ranges::all_of(bytes.subspan(1, length - 1), continues);
    char32_t code = sequence ? bytes[0] & 0x7f >> length : bytes[0];
    if (!sequence) length = 1;
    for (std::size_t i = 1; i < length; ++i) code = code << 6 | (bytes[i] & 0x3f);
    text += code;
    bytes = bytes.subspan(length);
  }
  return text;
}

std::u32string decode_characters(ByteView bytes) {
  if (bytes.size() >= 2 && bytes[0] == 0xfe && bytes[1] == 0xff) return decode_utf16(bytes, true);
  if (bytes.size() >= 2 && bytes[0] == 0xff && bytes[1] == 0xfe) return decode_utf16(bytes, false);
  // Without a mark, UTF-16 shows by the zero halves of its Latin characters. No one character tells: U+2500 has a zero
  // in the other half.
  std::size_t big = 0;
  std::size_t little = 0;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    if ((bytes[i] == 0) != (bytes[i + 1] == 0)) ++(bytes[i] == 0 ? big : little);
  }
  return 8 * (big + little) > bytes.size() ? decode_utf16(bytes, big > little) : decode_utf8(bytes);
}

void append_utf8(std::string& text, char32_t code) {
  const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(more == 0 ? code : 0xff80 >> more | code >> (6 * more));
  for (int i = more - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3f));
}

/// Of the character that `rest` begins with.
std::string describe_stray(std::string_view rest, std::size_t column) {
  const char c = rest[0];
  if (c == 'O' || c == 'o') return std::format("the letter {} at column {}; did you mean 0?", c, column);
  if (c == 'l' || c == 'I') return std::format("the letter {} at column {}; did you mean 1?", c, column);
  const std::string name = std::isgraph(static_cast<unsigned char>(c))
                               ? std::format("'{}'", c)
                               : std::format("the character U+{:04X}", std::uint32_t{decode_utf8(as_bytes(rest))[0]});
  return std::format("{} at column {}, which is not a hexadecimal digit", name, column);
}

/// For digits with a letter among them that looks like one, which the quoted text alone would not show.
std::string lookalike_hint(std::string_view text) {
  const std::size_t letter = text.find_first_of("OolI");
  if (letter == std::string_view::npos || text.find_first_not_of("0123456789OolI") != std::string_view::npos) return {};
  const char c = text[letter];
  return std::format(", which has the letter {}; did you mean {}?", c, c == 'O' || c == 'o' ? 0 : 1);
}

}  // namespace

std::string decode_text(ByteView bytes) {
  constexpr std::u32string_view kLineEnds = U"\r\u0085\u2028\u2029";
  constexpr std::u32string_view kSpaces = U"\t\v\f\u00a0\u202f\u205f\u3000";
  constexpr std::u32string_view kInvisible = U"\x1a\u00ad\u200b\u200e\u200f\u2060\ufeff";
  std::string text;
  char32_t previous = 0;
  for (const char32_t code : decode_characters(bytes)) {
    const bool ends_crlf = std::exchange(previous, code) == U'\r' && code == U'\n';
    if (ends_crlf || kInvisible.find(code) != std::u32string_view::npos) continue;
    if (kLineEnds.find(code) != std::u32string_view::npos) {
      text += '\n';
    } else if (kSpaces.find(code) != std::u32string_view::npos || (code >= 0x2000 && code <= 0x200a)) {
      text += ' ';
    } else {
      append_utf8(text, code);
    }
  }
  return text;
}

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (;;) {
    const std::size_t end = text.find(separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

Integer parse_hex(std::string_view text, std::string_view what, std::size_t first_column) {
  std::string digits;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool begins_word = i == 0 || text[i - 1] == ' ';
    if (begins_word && lower_case(text.substr(i, 2)) == "0x") {
      ++i;
    } else if (std::isxdigit(static_cast<unsigned char>(text[i]))) {
      digits += text[i];
    } else if (text[i] != ' ') {
      throw Error(ExitCode::kBadInput,
                  std::format("{} has {}", what, describe_stray(text.substr(i), first_column + i)));
    }
  }
  if (digits.empty()) throw Error(ExitCode::kBadInput, std::format("{} has no hexadecimal digits", what));
  return Integer(digits, 16);
}

std::uint64_t parse_decimal(std::string_view text, std::string_view what, std::uint64_t max, std::uint64_t least) {
  text = trim(text);
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value < least || value > max) {
    throw Error(ExitCode::kBadInput, std::format("{} must be a decimal number from {} to {}, not '{}'{}", what, least,
                                                 max, text, lookalike_hint(text)));
  }
  return value;
}

double parse_duration(std::string_view text, std::string_view what) {
  constexpr std::string_view kUnits = "smhd";
  constexpr double kSeconds[] = {1, 60, 3600, 86400};
  const auto refuse = [&] {
    return Error(ExitCode::kBadInput,
                 std::format("{} must be a time above zero, such as 90s, 15m, 1h30m or 2d, not '{}'", what, text));
  };
  double total = 0;
  for (std::string_view rest = trim(text); !rest.empty();) {
    double value = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value, std::chars_format::fixed);
    if (error != std::errc() || !std::isfinite(value) || value < 0) throw refuse();
    const bool first = rest.data() == trim(text).data();
    rest = trim(rest.substr(end - rest.data()));
    // Only a lone number may lack its unit: 1h30 could mean seconds or minutes.
    const std::size_t unit = rest.empty() ? (first ? 0 : kUnits.size()) : kUnits.find(rest[0]);
    if (unit >= kUnits.size()) throw refuse();
    total += value * kSeconds[unit];
    if (!rest.empty()) rest = trim(rest.substr(1));
  }
  if (total <= 0) throw refuse();
  return total;
}

std::string format_count(double count) {
  constexpr std::string_view kPrefixes = "kMGTPEZY";
  if (count < 999.5) return std::format("{:.3g}", count);
  for (double scaled = count / 1000; const char prefix : kPrefixes) {
    if (scaled < 999.5) return std::format("{:.3g} {}", scaled, prefix);
    scaled /= 1000;
  }
  return std::format("{:.2e}", count);
}

std::string format_duration(double seconds) {
  constexpr double kDay = 86400;
  if (!std::isfinite(seconds)) return "an unknown time";
  if (seconds < 10) return std::format("{:.1f} s", seconds);
  if (seconds < 120) return std::format("{:.0f} s", seconds);
  if (seconds < 7200) return std::format("{:.0f} min", seconds / 60);
  if (seconds < 2 * kDay) return std::format("{:.1f} h", seconds / 3600);
  if (seconds < 730 * kDay) return std::format("{:.0f} days", seconds / kDay);
  return format_count(seconds / (365.25 * kDay)) + " years";
}

}  // namespace ecc2k
