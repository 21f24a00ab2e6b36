// Which engines this build can run on a card.
#include <format>

#include "kernels/bitsliced/launch.hpp"
#include "kernels/gpu_slots.hpp"
#include "kernels/hybrid/launch.hpp"
#include "kernels/lean/launch.hpp"

namespace ecc2k::kernels {
namespace {

cudaError_t try_kernels([[maybe_unused]] GpuEngine engine) {
#if ECC2K_CLMAD
  if (engine == GpuEngine::kHybrid) return hybrid::try_kernels();
  if (engine == GpuEngine::kHybridLean) return lean::try_kernels();
#endif
  return bitsliced::try_kernels();
}

}  // namespace

std::string find_obstacle(const Device& device, GpuEngine engine) {
  const bool hybrid = engine != GpuEngine::kBitsliced;
  const int oldest = (hybrid ? kHybridTuning : kBitslicedTuning).oldest_architecture;
  if (device.architecture < oldest) {
    return std::format("the {} engine needs sm_{} or later; use --engine {}", name_of(engine), oldest,
                       device.architecture < kBitslicedTuning.oldest_architecture ? "cpu" : "bitsliced or cpu");
  }
  if (hybrid && !ECC2K_CLMAD) {
    return std::format("this build has no {} engine, which needs CUDA 13.3 to compile; use --engine bitsliced or cpu",
                       name_of(engine));
  }
  cudaError_t status = cudaSetDevice(device.index);
  if (status == cudaSuccess) status = try_kernels(engine);
  if (status == cudaSuccess) return {};
  cudaGetLastError();  // The error must not be blamed on a later launch.
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion) {
    return std::format("this build has no code for it; rebuild with -DECC2K_CUDA_ARCHITECTURES={}",
                       device.architecture);
  }
  return cudaGetErrorString(status);
}

std::vector<int> warp_counts(const Device& device, GpuEngine engine) {
  if (engine == GpuEngine::kHybrid) return warp_counts(kHybridTuning, device.shared_bytes / sizeof(hybrid::WarpTile));
  if (engine == GpuEngine::kHybridLean) return warp_counts(kHybridTuning, device.shared_bytes / sizeof(lean::WarpTile));
  return warp_counts(kBitslicedTuning, device.shared_bytes / sizeof(bitsliced::WarpTile));
}

std::unique_ptr<fast::Slots> make_gpu_slots(const Device& device, [[maybe_unused]] GpuEngine engine,
                                            const fast::SlotSetup& setup, std::optional<int> batch) {
  make_current(device.index);
  // By default the host spins on a core for as long as a launch lasts.
  check(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync), "choosing to block");
#if ECC2K_CLMAD
  if (engine == GpuEngine::kHybrid) return hybrid::make_slots(device, setup);
  if (engine == GpuEngine::kHybridLean) return lean::make_slots(device, setup);
#endif
  return bitsliced::make_slots(device, setup, batch);
}

}  // namespace ecc2k::kernels
