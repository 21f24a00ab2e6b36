// The few block sizes of a walk kernel that are worth timing against each other.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "kernels/tuning.hpp"

namespace ecc2k::kernels {

struct Device;
enum class GpuEngine;

constexpr int kSchedulersPerSm = 4;

/// `tuning`, with no more warps than `max_warps`. See fast::SlotSetup::max_warps.
constexpr Tuning capped(Tuning tuning, std::optional<int> max_warps) {
  tuning.max_warps = std::clamp(max_warps.value_or(tuning.max_warps), 1, tuning.max_warps);
  return tuning;
}

/// The largest block that fits, and then those of at least half its size that load every scheduler alike. More warps
/// hide more latency, and fewer leave more of the SM's memory to its cache.
inline std::vector<int> warp_counts(const Tuning& tuning, std::size_t warps_in_shared_memory) {
  const auto largest = static_cast<int>(std::min<std::size_t>(tuning.max_warps, warps_in_shared_memory));
  std::vector<int> counts;
  for (int warps = largest; warps > 0 && 2 * warps >= largest; --warps) {
    if (warps == largest || warps % kSchedulersPerSm == 0) counts.push_back(warps);
  }
  return counts;
}

/// Those of an engine on a card where it has no obstacle. The first is what it takes without a cap.
std::vector<int> warp_counts(const Device& device, GpuEngine engine);

}  // namespace ecc2k::kernels
