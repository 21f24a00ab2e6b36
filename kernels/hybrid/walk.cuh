// The walk kernels of the hybrid engine.
#pragma once

#include <cstdint>

#include "kernels/hybrid/step.cuh"
#include "kernels/hybrid/tile.cuh"

namespace ecc2k::hybrid {

template <int M>
__global__ void __launch_bounds__(kernels::kHybridTuning.max_warps* kernels::kWarpSize, 1)
    walk_kernel(std::uint32_t steps, Parameters parameters, kernels::WarpPoints* warps) {
  warp_walk<M, TileColumn<M>>(steps, parameters, warps, fast::NoProbe{});
}

template <int M>
__global__ void __launch_bounds__(kernels::kHybridTuning.max_warps* kernels::kWarpSize, 1)
    probed_kernel(std::uint32_t steps, Parameters parameters, kernels::WarpPoints* warps, kernels::Watch watch) {
  warp_walk<M, TileColumn<M>>(steps, parameters, warps, kernels::probe_of(watch));
}

}  // namespace ecc2k::hybrid
