#include <cub/block/block_scan.cuh>

#include "kernels/harvest.hpp"

namespace ecc2k::kernels {

static_assert(kWalksPerWarp % kHarvestThreads == 0, "every thread must have a slot");

// A thread looks at one slot. A scan ranks the block's finished walks, so the block needs one atomic addition.
__global__ void __launch_bounds__(kHarvestThreads)
    harvest_kernel(DeviceSlots slots, std::uint32_t launch, std::uint64_t max_steps, HarvestBin bin) {
  using Scan = cub::BlockScan<std::uint32_t, kHarvestThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scratch;
  __shared__ std::uint32_t first_place;

  const std::uint32_t slot = blockIdx.x * kHarvestThreads + threadIdx.x;
  WarpPoints& points = slots.warps[slot / kWalksPerWarp];
  const int index = static_cast<int>(slot % kWalksPerWarp);
  const std::uint32_t taken = points.collect_taken(index);
  std::uint64_t steps = slots.steps[slot];
  const bool ended = fast::settle(steps, taken, launch, max_steps);
  slots.steps[slot] = ended ? fast::kIdle : steps;

  std::uint32_t rank = 0;
  std::uint32_t total = 0;
  Scan(scratch).ExclusiveSum(ended ? 1U : 0U, rank, total);
  if (total == 0) return;
  if (threadIdx.x == 0) first_place = atomicAdd(bin.count, total);
  __syncthreads();
  if (ended) bin.states[first_place + rank] = {slot, taken, steps, points.point(index), slots.tags[slot]};
}

__global__ void __launch_bounds__(kHarvestThreads)
    read_kernel(DeviceSlots slots, std::uint32_t stride, std::uint32_t first, fast::SlotState* states,
                std::uint32_t count) {
  const std::uint32_t thread = blockIdx.x * kHarvestThreads + threadIdx.x;
  if (thread >= count) return;
  const std::uint32_t slot = first + thread * stride;
  states[thread] = {slot, 0, slots.steps[slot], point_in(slots.warps, slot), slots.tags[slot]};
}

__global__ void __launch_bounds__(kHarvestThreads)
    write_kernel(DeviceSlots slots, const fast::SlotState* states, std::uint32_t count) {
  const std::uint32_t thread = blockIdx.x * kHarvestThreads + threadIdx.x;
  if (thread >= count) return;
  const fast::SlotState state = states[thread];
  set_point(slots.warps, state.slot, state.point, 0);
  slots.steps[state.slot] = state.steps;
  slots.tags[state.slot] = state.tag;
}

Launch launch_harvest(DeviceSlots slots, std::size_t warps, std::uint32_t launch, std::uint64_t max_steps,
                      HarvestBin bin) {
  const Geometry geometry = geometry_for(warps * kWalksPerWarp, kHarvestThreads);
  return kernels::launch(harvest_kernel, geometry, 0, slots, launch, max_steps, bin);
}

Launch launch_read(DeviceSlots slots, std::uint32_t stride, std::uint32_t first, fast::SlotState* states,
                   std::uint32_t count) {
  return launch(read_kernel, geometry_for(count, kHarvestThreads), 0, slots, stride, first, states, count);
}

Launch launch_write(DeviceSlots slots, const fast::SlotState* states, std::uint32_t count) {
  return launch(write_kernel, geometry_for(count, kHarvestThreads), 0, slots, states, count);
}

}  // namespace ecc2k::kernels
