#include "kernels/gpu_slots.hpp"
#include "kernels/hybrid/launch.hpp"

namespace ecc2k::hybrid {
namespace {

class HybridSlots final : public kernels::GpuSlots {
 public:
  HybridSlots(const kernels::Device& device, const fast::SlotSetup& setup, kernels::Geometry geometry)
      : GpuSlots(device, setup, geometry, std::size_t{kernels::kWalksPerWarp} * geometry.warps()),
        m_(setup.m),
        powers_(make_power_tables(setup.squares)),
        parameters_{setup.a, setup.cutoff, powers_.data(), start_table()} {}

  std::string description() const override { return "hybrid on " + placement(); }

 private:
  kernels::Launch launch_starts(const fast::SlotStart* starts, std::uint32_t count) override {
    return hybrid::launch_starts(m_, parameters_, slots(), starts, count);
  }

  kernels::Launch launch_walks(std::uint32_t steps, kernels::Watch watch) override {
    return hybrid::launch_walks(m_, parameters_, slots(), geometry(), steps, watch);
  }

  int m_;
  kernels::DeviceArray<PowerTable> powers_;
  Parameters parameters_;
};

}  // namespace

std::unique_ptr<fast::Slots> make_slots(const kernels::Device& device, const fast::SlotSetup& setup) {
  const kernels::Geometry geometry = kernels::fit_geometry(
      kernels::capped(kernels::kHybridTuning, setup.max_warps), device.multiprocessors,
      device.shared_bytes / sizeof(WarpTile), kernels::divide_up<std::size_t>(setup.max_walks, kernels::kWalksPerWarp));
  return std::make_unique<HybridSlots>(device, setup, geometry);
}

}  // namespace ecc2k::hybrid
