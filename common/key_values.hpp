// The syntax of an instance file (docs/instances.md). instance_file.hpp gives it its meaning.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/integer.hpp"

namespace ecc2k {

/// The value of each key, and where it stands. Other lines are titles, rules, page numbers or Certicom's seeds.
/// Everything here throws Error (bad input) with the file's name, a line and the cause.
class KeyValues {
 public:
  static constexpr std::string_view kKeys[] = {"m", "f", "a", "b", "h", "n", "P_x", "P_y", "Q_x", "Q_y"};

  /// Refuses a repeated key.
  KeyValues(std::string_view text, std::string name);

  bool has(std::string_view key) const { return entries_.contains(key); }
  /// `needs` ends the message for the first key that is missing.
  void require_keys(std::span<const std::string_view> keys, std::string_view needs) const;

  /// Takes the lines of bare digits for stray text, and not for the rest of a number. False if there were none.
  bool drop_wrapped_digits();

  // These need has(key).
  int decimal(std::string_view key, int max) const;
  Integer hex(std::string_view key) const;
  /// The exponents of a sum such as x^131 + x^13 + x^2 + x + 1, descending. The variable may be any letter.
  std::vector<int> exponents(std::string_view key) const;
  void require(bool holds, std::string_view key, std::string_view otherwise) const;

 private:
  /// What one line has of a value.
  struct Piece {
    std::string text;
    int line;
    std::size_t column;
  };
  using Value = std::vector<Piece>;

  std::string joined(std::string_view key) const;
  /// "bad.txt:7: P_x"
  std::string label(std::string_view key, int line) const;
  [[noreturn]] void refuse(int line, std::string_view cause) const;
  void refuse_repeats(const std::map<std::string_view, std::vector<int>>& lines) const;

  std::string name_;
  int last_line_ = 1;
  std::map<std::string_view, Value> entries_;
};

}  // namespace ecc2k
