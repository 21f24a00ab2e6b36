#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "host/cpu/bundle.hpp"

namespace ecc2k::cpu {

/// Evens out one launch among threads of unequal speed: one that is through takes over half of another's walks.
/// Walks do not depend on which others share their inversion, so they end the same whoever steps them.
class Relief {
 public:
  using Step = std::function<void(std::span<Bundle>)>;

  explicit Relief(Step step) : step_(std::move(step)) {}

  /// Steps whole groups of bundles, and then helps the other threads that are in here. On return, each of `bundles` has
  /// had all its steps.
  void work(std::span<Bundle> bundles, std::uint32_t steps);

 private:
  struct Stint {
    std::span<Bundle> bundles;
    std::uint32_t steps;
  };

  void share(Stint& stint);
  /// Ends a stint and sleeps until there is another, or none is left in any thread.
  std::optional<Stint> next();

  Step step_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Stint> offered_;
  std::size_t threads_ = 0;
  int unfinished_ = 0;         ///< Stints, offered ones too.
  std::atomic<int> idle_ = 0;  ///< Sleeping threads, less the offers. It changes only under the mutex.
};

}  // namespace ecc2k::cpu
