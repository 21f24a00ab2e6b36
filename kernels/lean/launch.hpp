// The hybrid-lean walk kernel as its host code sees it. Its starts are the hybrid engine's.
#pragma once

#include "kernels/hybrid/launch.hpp"

namespace ecc2k::lean {

/// A warp's shared memory: bits 0 to 127 of one element for each walk. Twelve of these fit in 99 KiB.
struct WarpTile {
  kernels::Quad low[kernels::kWalksPerThread][kernels::kWarpSize];
};

/// As hybrid::try_kernels, for this kernel and the starts.
cudaError_t try_kernels();

/// As hybrid::launch_walks.
kernels::Launch launch_walks(int m, const hybrid::Parameters& parameters, kernels::DeviceSlots slots,
                             kernels::Geometry geometry, std::uint32_t steps, kernels::Watch watch);

}  // namespace ecc2k::lean
