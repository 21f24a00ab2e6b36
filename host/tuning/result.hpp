// What a tuning found, and its stored form. See docs/tuning.md.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/bytes.hpp"
#include "host/engine_choice.hpp"

namespace ecc2k::tuning {

/// What devices must have in common to share a result. A partition of a card has its name and fewer SMs, and the
/// driver compiles the kernels for an architecture that the build has no code for.
struct Hardware {
  std::string name;
  std::string arch;  ///< "sm_90", or "cpu", which has neither of the next two.
  int multiprocessors = 0;
  int driver = 0;
  bool emulated = false;

  static Hardware of(const EngineChoice& choice);
  auto operator<=>(const Hardware&) const = default;
};

/// An engine with a geometry, whichever device runs it.
struct Candidate {
  std::string engine;
  int warps = 0;                ///< In an SM, on a GPU.
  std::string instruction_set;  ///< On the CPU.

  static Candidate of(const EngineChoice& choice);
  /// "hybrid with 8 warps", "cpu with avx2".
  std::string label() const;
  bool operator==(const Candidate&) const = default;
};

enum class Verdict { kPassed, kWrong, kCannotRun };
std::string_view name_of(Verdict verdict);

struct Trial {
  Candidate candidate;
  Verdict verdict = Verdict::kPassed;
  std::optional<double> iterations_per_second;  ///< Only if it passed, and not on the emulator.
  std::string problem;

  bool passed() const { return verdict == Verdict::kPassed; }
  bool operator==(const Trial&) const = default;
};

class NewerFormat : public FormatError {
 public:
  using FormatError::FormatError;
};

struct Result {
  static constexpr int kVersion = 1;
  /// Rates this close are taken for equal, so that noise does not decide.
  static constexpr double kTie = 0.01;

  std::string build;
  Hardware hardware;
  std::vector<Trial> trials;

  /// Null if it has not been tried.
  const Trial* find(const EngineChoice& choice) const;
  /// Takes the place of earlier trials of the same candidates.
  void merge(std::span<const Trial> newer);
  /// The trial that keeps it from winning, or null: its own failure, or wrong walks with any number of warps. The code
  /// is the same for all, and a race that one geometry shows may only be rarer in another.
  const Trial* objection_to(const EngineChoice& choice) const;
  /// The first of `choices` that passed, meets no objection, and ties with the fastest such.
  std::optional<EngineChoice> best_of(std::span<const EngineChoice> choices) const;

  std::string encode() const;
  /// Throws FormatError, or NewerFormat.
  static Result decode(std::string_view text);
};

void to_json(nlohmann::ordered_json& json, const Hardware& hardware);
void to_json(nlohmann::ordered_json& json, const Candidate& candidate);
void to_json(nlohmann::ordered_json& json, const Trial& trial);

}  // namespace ecc2k::tuning
