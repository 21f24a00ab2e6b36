#include "host/runner.hpp"

#include <algorithm>
#include <future>
#include <utility>

namespace ecc2k {
namespace {

/// Fewer points than this are checked sooner than a thread is started.
constexpr std::size_t kPointsWorthAThread = 256;
/// A check takes about 2 µs, and a large GPU can find a point on practice-81 in less.
constexpr std::size_t kMostCheckingThreads = 4;

/// Checks walks in the background, in their order.
class Inspection {
 public:
  Inspection(const Campaign& campaign, std::vector<Walk> walks) : walks_(std::move(walks)), reports_(walks_.size()) {
    const std::size_t threads = std::min(walks_.size() / kPointsWorthAThread, kMostCheckingThreads);
    const std::size_t parts = std::max<std::size_t>(threads, 1);
    for (std::size_t part = 0; part < parts; ++part) {
      parts_.push_back(std::async(threads > 0 ? std::launch::async : std::launch::deferred, [&, part, parts] {
        for (std::size_t i = walks_.size() * part / parts; i < walks_.size() * (part + 1) / parts; ++i) {
          reports_[i] = campaign.report(walks_[i]);
        }
      }));
    }
  }

  std::vector<Report> finish() {
    for (std::future<void>& part : parts_) part.get();
    return std::move(reports_);
  }

 private:
  std::vector<Walk> walks_;
  std::vector<Report> reports_;
  std::vector<std::future<void>> parts_;  ///< Last, so that its threads end before the rest goes.
};

}  // namespace

std::uint32_t next_launch(std::uint32_t steps, double seconds, double wanted_seconds, std::uint32_t most) {
  return static_cast<std::uint32_t>(std::clamp<double>(steps * std::min(8.0, wanted_seconds / seconds), 1, most));
}

// A walk ends, on average, halfway through a launch. With overlap its slot then stays empty through the next.
std::uint32_t longest_launch(const Campaign& campaign, bool overlapped) {
  const double length = std::min(campaign.mean_walk_length(), static_cast<double>(campaign.max_steps()));
  const double steps = overlapped ? std::max(length / 160, 4.0) : std::max(length / 64, 8.0);
  return static_cast<std::uint32_t>(std::min<double>(steps, Engine::kLongestLaunch));
}

std::vector<Report> Runner::step(SeedQueue& seeds, Audit* audit) {
  Inspection inspection(campaign_, std::exchange(unchecked_, {}));
  if (engine_.room() > 0 && !seeds.empty()) engine_.start(seeds.take(engine_.room()));
  if (engine_.size() > 0) audit != nullptr ? launch(*audit) : launch();
  return count(inspection.finish());
}

std::vector<Report> Runner::flush() {
  take(engine_.drain());
  return count(Inspection(campaign_, std::exchange(unchecked_, {})).finish());
}

std::vector<Report> Runner::count(std::vector<Report> reports) {
  totals_.points += reports.size();
  for (const Report& report : reports) totals_.finished_steps += report.steps;
  return reports;
}

void Runner::take(Harvest harvest) {
  totals_.iterations += harvest.iterations;
  totals_.abandoned += harvest.abandoned.size();
  if (harvest.time) {
    totals_.walk_seconds += harvest.time->seconds;
    launch_ = next_launch(harvest.time->steps, harvest.time->seconds, launch_seconds_, longest_launch(campaign_, true));
  }
  if (unchecked_.empty()) {
    unchecked_ = std::move(harvest.finished);
  } else {
    unchecked_.insert(unchecked_.end(), harvest.finished.begin(), harvest.finished.end());
  }
}

void Runner::launch() {
  const Stopwatch watch;
  take(engine_.advance_ahead(launch_));
  if (!engine_.overlaps()) launch_ = next_launch(launch_, watch.seconds(), launch_seconds_, longest_launch(campaign_));
}

void Runner::launch(Audit& audit) {
  take(engine_.drain());
  const std::uint32_t stride = sample_stride(engine_.size());
  const std::uint32_t first = audits_++ % stride;
  audit.steps = std::min(launch_, Audit::kMostSteps);
  audit.before = engine_.sample(stride, first);
  Harvest harvest = engine_.advance(audit.steps);
  audit.after = engine_.sample(stride, first);
  if (engine_.overlaps() && engine_.size() > 0) launch();
  audit.after.insert(audit.after.end(), harvest.finished.begin(), harvest.finished.end());
  take(std::move(harvest));
}

}  // namespace ecc2k
