#include <format>

#include "kernels/bitsliced/launch.hpp"
#include "kernels/gpu_slots.hpp"

namespace ecc2k::bitsliced {
namespace {

using kernels::divide_up;

struct Shape {
  kernels::Geometry geometry;
  std::uint32_t batch;

  std::size_t groups() const { return std::size_t{batch} * geometry.warps(); }
};

/// With few walks the batch is no larger than they fill.
Shape fit_shape(const kernels::Device& device, const fast::SlotSetup& setup, std::optional<int> wanted) {
  const std::size_t largest_batch =
      wanted.value_or(device.emulated() ? kernels::kEmulatedBatch : kernels::kDefaultBatch);
  const auto groups = divide_up<std::size_t>(setup.max_walks, kGroupSize);
  const kernels::Geometry geometry =
      kernels::fit_geometry(kernels::capped(kernels::kBitslicedTuning, setup.max_warps), device.multiprocessors,
                            device.shared_bytes / sizeof(WarpTile), divide_up<std::size_t>(groups, wanted.value_or(1)));
  const std::size_t batch = std::min(largest_batch, divide_up<std::size_t>(groups, geometry.warps()));
  return {geometry, static_cast<std::uint32_t>(batch)};
}

class BitslicedSlots final : public kernels::GpuSlots {
 public:
  BitslicedSlots(const kernels::Device& device, const fast::SlotSetup& setup, Shape shape)
      : GpuSlots(device, setup, shape.geometry, shape.groups() * kGroupSize),
        m_(setup.m),
        batch_(shape.batch),
        routes_(make_routes(setup.m)),
        groups_(shape.groups()),
        parameters_{setup.a == fast::Limbs{} ? 0 : ~Word{0}, setup.cutoff, routes_.data(), start_table(),
                    groups_.data()} {}

  std::string description() const override { return std::format("bitsliced on {}, batch {}", placement(), batch_); }

 private:
  kernels::Launch launch_starts(const fast::SlotStart* starts, std::uint32_t count) override {
    return bitsliced::launch_starts(m_, parameters_, slots(), geometry(), starts, count);
  }

  kernels::Launch launch_walks(std::uint32_t steps, kernels::Watch watch) override {
    return bitsliced::launch_walks(m_, parameters_, slots(), geometry(), batch_, steps, watch);
  }

  int m_;
  std::uint32_t batch_;
  kernels::DeviceArray<Route> routes_;
  kernels::DeviceArray<Group> groups_;
  Parameters parameters_;
};

}  // namespace

std::unique_ptr<fast::Slots> make_slots(const kernels::Device& device, const fast::SlotSetup& setup,
                                        std::optional<int> batch) {
  return std::make_unique<BitslicedSlots>(device, setup, fit_shape(device, setup, batch));
}

}  // namespace ecc2k::bitsliced
