#include "host/cpu/crew.hpp"

#include <algorithm>
#include <utility>

namespace ecc2k::cpu {
namespace {

fast::Limbs get(const Bundle::Row (&rows)[3], std::size_t lane) {
  return {rows[0][lane], rows[1][lane], rows[2][lane]};
}

void set(Bundle::Row (&rows)[3], std::size_t lane, const fast::Limbs& limbs) {
  for (std::size_t i = 0; i < limbs.size(); ++i) rows[i][lane] = limbs[i];
}

fast::Limbs sum(const fast::Limbs& a, const fast::Limbs& b) { return {a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2]}; }

fast::SlotPoint get_point(std::span<const Bundle> bundles, std::size_t index) {
  const Bundle& bundle = bundles[index / kBundleSlots];
  return {get(bundle.x, index % kBundleSlots), get(bundle.y, index % kBundleSlots)};
}

void set_point(std::span<Bundle> bundles, std::size_t index, const fast::SlotPoint& point) {
  Bundle& bundle = bundles[index / kBundleSlots];
  set(bundle.x, index % kBundleSlots, point.x);
  set(bundle.y, index % kBundleSlots, point.y);
}

/// Readies a lane for adding an entry of the start table. The lane is frozen if the sum is the point at infinity.
void prepare_sum(Bundle& bundle, std::size_t lane, const fast::SlotPoint& entry) {
  const fast::Limbs d = sum(get(bundle.x, lane), entry.x);
  // This can only hold in the last window, whose y is 1. A zero would spoil the other inverses.
  const bool at_infinity = d == fast::Limbs{};
  set(bundle.d, lane, at_infinity ? entry.y : d);
  set(bundle.e, lane, sum(get(bundle.y, lane), entry.y));
  bundle.moving[lane] = at_infinity ? 0 : ~std::uint64_t{0};
}

}  // namespace

Crew::Crew(const fast::SlotSetup& setup, Routines routines, std::uint32_t first_slot, std::size_t groups)
    : setup_(setup),
      routines_(routines),
      first_slot_(first_slot),
      bundles_(groups * kGroupBundles),
      steps_(bundles_.size() * kBundleSlots, fast::kIdle),
      tags_(steps_.size()) {
  for (std::size_t index = 0; index < steps_.size(); ++index) set_point(bundles_, index, setup.filler);
}

void Crew::start(std::span<const fast::SlotStart> starts) {
  if (starts.empty()) return;
  std::vector<Bundle> sums((starts.size() + kBundleSlots - 1) / kBundleSlots);
  for (int window = 0; window < fast::kStartWindows; ++window) {
    for (std::size_t i = 0; i < sums.size() * kBundleSlots; ++i) {
      // Spare lanes repeat the last start.
      const std::uint8_t digit = starts[std::min(i, starts.size() - 1)].digits[window];
      const fast::SlotPoint& entry = setup_.start_table[window * fast::kWindowSize + digit];
      if (window == 0) {
        set_point(sums, i, entry);
      } else {
        prepare_sum(sums[i / kBundleSlots], i % kBundleSlots, entry);
      }
    }
    if (window == 0) continue;
    routines_.add(sums.data(), sums.size(), setup_.a.data(), {});
    routines_.reduce(sums.data(), sums.size());
  }
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const bool at_infinity = sums[i / kBundleSlots].moving[i % kBundleSlots] == 0;
    write({.slot = starts[i].slot,
           .steps = at_infinity ? fast::kAtInfinity : 0,
           .point = at_infinity ? setup_.filler : get_point(sums, i),
           .tag = starts[i].tag()});
  }
}

void Crew::write(const fast::SlotState& state) {
  set_point(bundles_, state.slot - first_slot_, state.point);
  steps_[state.slot - first_slot_] = state.steps;
  tags_[state.slot - first_slot_] = state.tag;
}

std::vector<fast::SlotState> Crew::read(std::uint32_t stride, std::uint32_t first) const {
  std::vector<fast::SlotState> states;
  for (std::uint32_t index = 0; index < steps_.size(); ++index) {
    if (steps_[index] != fast::kIdle && (first_slot_ + index) % stride == first)
      states.push_back({first_slot_ + index, 0, steps_[index], get_point(bundles_, index), tags_[index]});
  }
  return states;
}

std::vector<fast::SlotState> Crew::advance(std::uint32_t launch, fast::Operations watched, Relief& relief) {
  tally_ = {};
  if (watched == 0) {
    relief.work(bundles_, launch);
  } else {
    for (std::uint32_t step = 0; step < launch; ++step)
      routines_.probed_step(bundles_.data(), bundles_.size(), setup_.cutoff, setup_.a.data(), watched, tally_);
  }
  routines_.reduce(bundles_.data(), bundles_.size());
  std::vector<fast::SlotState> ended;
  for (std::uint32_t index = 0; index < steps_.size(); ++index) {
    const auto taken =
        static_cast<std::uint32_t>(std::exchange(bundles_[index / kBundleSlots].taken[index % kBundleSlots], 0));
    if (!fast::settle(steps_[index], taken, launch, setup_.max_steps)) continue;
    ended.push_back({first_slot_ + index, taken, std::exchange(steps_[index], fast::kIdle), get_point(bundles_, index),
                     tags_[index]});
  }
  return ended;
}

}  // namespace ecc2k::cpu
