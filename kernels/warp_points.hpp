// How walks lie in global memory.
#pragma once

#include <cstdint>

#include "common/fast/slots.hpp"
#include "common/fast/unroll.hpp"
#include "kernels/tuning.hpp"

namespace ecc2k::kernels {

/// Bits 0 to 127 of an element: one load or store.
struct alignas(16) Quad {
  std::uint64_t low, high;
};

/// The points of one warp of the hybrid engine. Index 32 i + lane is walk i of that lane, so every access is coalesced.
struct WarpPoints {
  Quad x[kWalksPerWarp];
  Quad y[kWalksPerWarp];
  /// From bit 0: bits 128 to 131 of x, the same of y, and the steps taken in the running launch.
  std::uint32_t tail[kWalksPerWarp];

  ECC2K_INLINE fast::SlotPoint point(int index) const {
    const Quad a = x[index];
    const Quad b = y[index];
    const std::uint32_t tops = tail[index];
    return {{a.low, a.high, tops & 15}, {b.low, b.high, tops >> 4 & 15}};
  }

  ECC2K_INLINE std::uint32_t taken(int index) const { return tail[index] >> 8; }

  ECC2K_INLINE void set(int index, const fast::SlotPoint& p, std::uint32_t taken) {
    x[index] = {p.x[0], p.x[1]};
    y[index] = {p.y[0], p.y[1]};
    tail[index] = static_cast<std::uint32_t>(p.x[2]) + 16 * static_cast<std::uint32_t>(p.y[2]) + 256 * taken;
  }

  /// Returns the steps taken in the launch, and resets them for the next.
  ECC2K_INLINE std::uint32_t collect_taken(int index) {
    const std::uint32_t word = tail[index];
    tail[index] = word & 255;
    return word >> 8;
  }
};

ECC2K_INLINE fast::SlotPoint point_in(const WarpPoints* warps, std::uint32_t slot) {
  return warps[slot / kWalksPerWarp].point(static_cast<int>(slot % kWalksPerWarp));
}

ECC2K_INLINE void set_point(WarpPoints* warps, std::uint32_t slot, const fast::SlotPoint& p, std::uint32_t taken) {
  warps[slot / kWalksPerWarp].set(static_cast<int>(slot % kWalksPerWarp), p, taken);
}

/// A device's slots. The pointers are to its memory.
struct DeviceSlots {
  WarpPoints* warps;
  std::uint64_t* steps;  ///< For each slot: its count up to the last harvest, fast::kIdle or fast::kAtInfinity.
  std::uint32_t* tags;

  /// A slot whose start is not finite keeps the point that it had.
  ECC2K_INLINE void begin_walk(const fast::SlotStart& start, const fast::SlotPoint& point, bool finite) const {
    const std::uint32_t slot = start.slot;
    tags[slot] = start.tag();
    steps[slot] = finite ? 0 : fast::kAtInfinity;
    if (finite) set_point(warps, slot, point, 0);
  }
};

}  // namespace ecc2k::kernels
