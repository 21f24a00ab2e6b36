// The walk kernels of the hybrid-lean engine: the hybrid step, with another arithmetic and half the tile.
#pragma once

#include <cstdint>

#include "kernels/hybrid/step.cuh"
#include "kernels/lean/column.cuh"

namespace ecc2k::lean {

template <int M>
__global__ void __launch_bounds__(kernels::kHybridTuning.max_warps* kernels::kWarpSize, 1)
    walk_kernel(std::uint32_t steps, hybrid::Parameters parameters, kernels::WarpPoints* warps) {
  hybrid::warp_walk<M, SplitColumn<M>>(steps, parameters, warps, fast::NoProbe{});
}

template <int M>
__global__ void __launch_bounds__(kernels::kHybridTuning.max_warps* kernels::kWarpSize, 1)
    probed_kernel(std::uint32_t steps, hybrid::Parameters parameters, kernels::WarpPoints* warps,
                  kernels::Watch watch) {
  hybrid::warp_walk<M, SplitColumn<M>>(steps, parameters, warps, kernels::probe_of(watch));
}

}  // namespace ecc2k::lean
