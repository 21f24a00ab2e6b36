// The kernels that move walks into slots and out of them, for every engine.
#pragma once

#include <cstdint>

#include "common/fast/slots.hpp"
#include "kernels/launch.hpp"
#include "kernels/warp_points.hpp"

namespace ecc2k::kernels {

/// Where finished walks go. It has room for every slot, so it cannot overflow.
struct HarvestBin {
  fast::SlotState* states;  ///< In any memory that the device can write.
  std::uint32_t* count;     ///< In its own, for the atomic additions.
};

/// Settles the first `warps` warps' slots after a launch of `launch` steps. Appends those whose walks ended to the
/// bin, in no fixed order, and makes them idle.
Launch launch_harvest(DeviceSlots slots, std::size_t warps, std::uint32_t launch, std::uint64_t max_steps,
                      HarvestBin bin);

/// Copies `count` slots, idle or not, to `states`: first, first + stride, and so on. `count` is at least 1.
Launch launch_read(DeviceSlots slots, std::uint32_t stride, std::uint32_t first, fast::SlotState* states,
                   std::uint32_t count);

/// Puts each of `count` states, at least 1, into its slot.
Launch launch_write(DeviceSlots slots, const fast::SlotState* states, std::uint32_t count);

}  // namespace ecc2k::kernels
