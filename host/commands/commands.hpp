// The commands that need no server. Each prints its result on standard output, and throws Error for what it cannot do.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "common/error.hpp"
#include "host/engine_choice.hpp"

namespace ecc2k {

struct WalkOptions {
  std::string instance;
  EngineRequest engine;
  std::optional<int> cutoff;
  std::optional<SeedRange> seeds;
  std::optional<std::uint64_t> max_steps;
};

struct BenchOptions {
  std::string instance = "ecc2k-130";
  EngineRequest engine;
  std::optional<int> cutoff;
  double seconds = 5;
  bool json = false;
};

struct ProfileOptions {
  EngineRequest engine;
  std::optional<int> runs;
  std::optional<std::filesystem::path> compare;
  bool json = false;
  bool csv = false;
};

struct TuneOptions {
  EngineRequest engine;  ///< It must have a tuner.
  double seconds = 2;    ///< For each candidate.
  bool json = false;
};

ExitCode solve_command(const WalkOptions& options);
ExitCode walk_command(const WalkOptions& options);
ExitCode bench_command(const BenchOptions& options);
ExitCode profile_command(const ProfileOptions& options);
ExitCode devices_command(bool json, tuning::Tuner* tuner = nullptr);
ExitCode selftest_command(const EngineRequest& request);
ExitCode tune_command(const TuneOptions& options);

}  // namespace ecc2k
