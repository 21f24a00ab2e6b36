#pragma once

#include <cstdint>
#include <vector>

#include "common/engine.hpp"
#include "common/log.hpp"
#include "host/audit.hpp"
#include "host/seed_queue.hpp"

namespace ecc2k {

/// Keeps an engine full, sizes its launches, and checks every point that it finds. An engine that overlaps is left
/// with a launch queued, so it walks on through all that the host does.
class Runner {
 public:
  struct Totals {
    std::uint64_t iterations = 0;
    std::uint64_t points = 0;
    std::uint64_t finished_steps = 0;  ///< Only these can collide, so they are the progress of a search.
    std::uint64_t abandoned = 0;
    double walk_seconds = 0;  ///< In a GPU's walk kernel, by its own timer.
  };

  /// Short enough to answer a signal or a display's watchdog, and long enough to hide what a launch costs.
  static constexpr double kLaunchSeconds = 0.1;

  /// Launches grow from one step until they last `launch_seconds`.
  Runner(const Campaign& campaign, Engine& engine, double launch_seconds = kLaunchSeconds)
      : campaign_(campaign), engine_(engine), launch_seconds_(launch_seconds) {}

  /// Starts as many seeds as there is room for, and adds one launch. Meanwhile it checks the points that it harvested
  /// the last time, and returns their reports. Throws Error (check failed) for a bad point.
  /// With `audit`, the launch is short, and a sample of it is left there. Each samples other slots than the last.
  std::vector<Report> step(SeedQueue& seeds, Audit* audit = nullptr);
  /// The reports of all launches so far. After this, every unfinished walk is in the engine, which can be saved.
  std::vector<Report> flush();

  /// Whether `step` has nothing to do without more seeds.
  bool idle() const { return engine_.size() == 0 && unchecked_.empty(); }

  const Totals& totals() const { return totals_; }
  double seconds() const { return clock_.seconds(); }
  double iterations_per_second() const { return static_cast<double>(totals_.iterations) / seconds(); }

 private:
  std::vector<Report> count(std::vector<Report> reports);
  void take(Harvest harvest);
  void launch();
  void launch(Audit& audit);

  const Campaign& campaign_;
  Engine& engine_;
  double launch_seconds_;
  std::uint32_t audits_ = 0;
  Stopwatch clock_;
  Totals totals_;
  std::uint32_t launch_ = 1;
  std::vector<Walk> unchecked_;
};

/// The steps of the launch after one that took `seconds` for `steps`, if it is to last `wanted_seconds`.
std::uint32_t next_launch(std::uint32_t steps, double seconds, double wanted_seconds, std::uint32_t most);

/// The longest launch that wastes under 1% of the work on frozen and empty slots, where that is worth a launch's
/// overhead.
std::uint32_t longest_launch(const Campaign& campaign, bool overlapped = false);

}  // namespace ecc2k
