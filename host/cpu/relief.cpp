#include "host/cpu/relief.hpp"

namespace ecc2k::cpu {
namespace {

/// Waking a thread and filling its cache cost about as much as sharing fewer steps would save.
constexpr std::uint32_t kFewestSharedSteps = 8;

}  // namespace

void Relief::work(std::span<Bundle> bundles, std::uint32_t steps) {
  {
    const std::scoped_lock lock(mutex_);
    // An exception in the midst of a stint would leave the others waiting for it.
    offered_.reserve(++threads_);
    ++unfinished_;
  }
  for (std::optional<Stint> stint = Stint{bundles, steps}; stint; stint = next()) {
    for (; stint->steps > 0; --stint->steps) {
      if (idle_ > 0) share(*stint);
      step_(stint->bundles);
    }
  }
}

void Relief::share(Stint& stint) {
  const std::size_t half = stint.bundles.size() / kGroupBundles / 2 * kGroupBundles;
  if (half == 0 || stint.steps < kFewestSharedSteps) return;
  const std::scoped_lock lock(mutex_);
  if (idle_ == 0) return;
  offered_.push_back({stint.bundles.first(half), stint.steps});
  stint.bundles = stint.bundles.subspan(half);
  ++unfinished_;
  --idle_;
  changed_.notify_one();
}

std::optional<Relief::Stint> Relief::next() {
  std::unique_lock lock(mutex_);
  if (--unfinished_ == 0) changed_.notify_all();
  ++idle_;
  changed_.wait(lock, [&] { return !offered_.empty() || unfinished_ == 0; });
  if (offered_.empty()) {
    --idle_;
    return std::nullopt;
  }
  const Stint stint = offered_.back();
  offered_.pop_back();
  return stint;
}

}  // namespace ecc2k::cpu
