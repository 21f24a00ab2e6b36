// The slots of both hybrid engines, which differ only in their walk kernel.
#include <format>

#include "kernels/gpu_slots.hpp"
#include "kernels/hybrid/launch.hpp"
#include "kernels/lean/launch.hpp"

namespace ecc2k::hybrid {
namespace {

struct WalkKernel {
  kernels::GpuEngine engine;
  std::size_t tile_bytes;
  decltype(&launch_walks) launch;
};

class HybridSlots final : public kernels::GpuSlots {
 public:
  HybridSlots(const kernels::Device& device, const fast::SlotSetup& setup, const WalkKernel& kernel,
              kernels::Geometry geometry)
      : GpuSlots(device, setup, geometry, std::size_t{kernels::kWalksPerWarp} * geometry.warps()),
        kernel_(kernel),
        m_(setup.m),
        powers_(make_power_tables(setup.squares)),
        parameters_{setup.a, setup.cutoff, powers_.data(), start_table()} {}

  std::string description() const override { return std::format("{} on {}", name_of(kernel_.engine), placement()); }

 private:
  kernels::Launch launch_starts(const fast::SlotStart* starts, std::uint32_t count) override {
    return hybrid::launch_starts(m_, parameters_, slots(), starts, count);
  }

  kernels::Launch launch_walks(std::uint32_t steps, kernels::Watch watch) override {
    return kernel_.launch(m_, parameters_, slots(), geometry(), steps, watch);
  }

  WalkKernel kernel_;
  int m_;
  kernels::DeviceArray<PowerTable> powers_;
  Parameters parameters_;
};

std::unique_ptr<fast::Slots> slots_for(const WalkKernel& kernel, const kernels::Device& device,
                                       const fast::SlotSetup& setup) {
  const kernels::Geometry geometry =
      kernels::fit_geometry(kernels::capped(kernels::kHybridTuning, setup.max_warps), device.multiprocessors,
                            device.shared_bytes / kernel.tile_bytes,
                            kernels::divide_up<std::size_t>(setup.max_walks, kernels::kWalksPerWarp));
  return std::make_unique<HybridSlots>(device, setup, kernel, geometry);
}

}  // namespace

std::unique_ptr<fast::Slots> make_slots(const kernels::Device& device, const fast::SlotSetup& setup) {
  return slots_for({kernels::GpuEngine::kHybrid, sizeof(WarpTile), launch_walks}, device, setup);
}

}  // namespace ecc2k::hybrid

namespace ecc2k::lean {

std::unique_ptr<fast::Slots> make_slots(const kernels::Device& device, const fast::SlotSetup& setup) {
  return hybrid::slots_for({kernels::GpuEngine::kHybridLean, sizeof(WarpTile), launch_walks}, device, setup);
}

}  // namespace ecc2k::lean
