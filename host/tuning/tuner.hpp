#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>

#include "common/signals.hpp"
#include "host/tuning/cache.hpp"
#include "host/tuning/measure.hpp"

namespace ecc2k::tuning {

/// Chooses among the *candidates* of one device: engines with their geometries, the likeliest winner first.
/// One thread at a time may use it.
class Tuner {
 public:
  /// For each candidate of a tuning that nobody asked for.
  static constexpr double kBriefSeconds = 0.4;

  struct Options {
    // As for Cache.
    std::optional<std::filesystem::path> cache_directory;
    std::optional<std::string> build;

    std::function<bool()> should_stop = stop_requested;
    /// It runs on a thread that may be left behind.
    std::function<decltype(measure_rate)> measure = measure_rate;
    /// The longest wait for another process's tuning, and for a candidate beyond its time.
    double patience_seconds = 60;
  } options;

  /// The best by the stored result. With `may_tune`, the candidates that it lacks are first timed briefly. Otherwise
  /// engines that cannot be compared keep their order. Neither the cache nor a candidate makes it throw: if none is
  /// sound it warns and gives the first, as the failure may have been a twin's. The self-test then decides.
  EngineChoice choose(std::span<const EngineChoice> candidates, bool may_tune);

  /// The best, if all have been tried.
  std::optional<EngineChoice> stored_winner(std::span<const EngineChoice> candidates);

  struct Outcome {
    Result result;  ///< Of these candidates alone.
    std::optional<std::filesystem::path> file;
    std::string why_unsaved;
  };
  /// Times each for `seconds`, and stores what it finds. Nothing if told to stop.
  std::optional<Outcome> tune(std::span<const EngineChoice> candidates, double seconds);
  /// The same verdicts, but it gives no rates and stores nothing.
  std::optional<Result> check(std::span<const EngineChoice> candidates) const;

 private:
  Cache cache() const { return Cache(options.cache_directory, options.build); }
  /// What is stored, and what this has found but could not store.
  Result& known(const Hardware& hardware);
  Descriptor wait_for_turn(const Hardware& hardware) const;
  std::optional<std::vector<Trial>> try_each(std::span<const EngineChoice> candidates, double seconds) const;
  Result tune_briefly(std::span<const EngineChoice> candidates, const Hardware& hardware);

  std::map<Hardware, Result> known_;
};

/// "GPU 0" or "CPU".
std::string device_name(const EngineChoice& choice);

}  // namespace ecc2k::tuning
