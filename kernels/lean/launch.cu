#include "kernels/kernels.hpp"
#include "kernels/lean/launch.hpp"
#include "kernels/lean/walk.cuh"

namespace ecc2k::lean {

cudaError_t try_kernels() {
  const cudaError_t starts = hybrid::try_kernels();
  return starts != cudaSuccess ? starts : kernels::try_loading(walk_kernel<kernels::kHybridDegrees[0]>);
}

kernels::Launch launch_walks(int m, const hybrid::Parameters& parameters, kernels::DeviceSlots slots,
                             kernels::Geometry geometry, std::uint32_t steps, kernels::Watch watch) {
  if (watch.operations != 0) {
    return kernels::launch(probed_kernel<fast::kProbedDegree>, geometry, sizeof(WarpTile), steps, parameters,
                           slots.warps, watch);
  }
  const auto kernel = kernels::for_degree<kernels::kHybridDegrees>(m, [](auto degree) { return walk_kernel<degree>; });
  return kernels::launch(kernel, geometry, sizeof(WarpTile), steps, parameters, slots.warps);
}

}  // namespace ecc2k::lean
