#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>

#include "common/fast/slots.hpp"
#include "kernels/device_array.hpp"
#include "kernels/kernels.hpp"
#include "kernels/launch.hpp"
#include "kernels/staging.hpp"
#include "kernels/warp_points.hpp"

namespace ecc2k::kernels {

/// What a GPU holds for any engine, and the order of its launches. An engine adds the start and walk kernels.
/// All goes through the default stream, in order, and only `pop` and `read` wait for a launch.
/// Each phase is an NVTX range, in the domain "ecc2k".
class GpuSlots : public fast::Slots, private fast::LaunchQueue {
 public:
  ~GpuSlots() override;

  std::size_t size() const final { return size_; }
  void start(std::span<const fast::SlotStart> starts) final;
  void write(std::span<const fast::SlotState> states) final;
  std::vector<fast::SlotState> read(std::uint32_t stride, std::uint32_t first) const final;
  std::vector<fast::SlotState> advance(std::uint32_t launch) final;
  fast::LaunchQueue* launch_queue() final { return this; }

 protected:
  /// The device must be current. `geometry` is the walk kernel's.
  GpuSlots(Device device, const fast::SlotSetup& setup, Geometry geometry, std::size_t size);

  Geometry geometry() const { return geometry_; }
  /// The card and the geometry, for a description.
  std::string placement() const;
  DeviceSlots slots() const { return {warps_.data(), steps_.data(), tags_.data()}; }
  const fast::SlotPoint* start_table() const { return start_table_.data(); }

 private:
  /// What one queued launch leaves for the host.
  struct Bin {
    explicit Bin(std::size_t size) : ended(size), count(1) {}

    PinnedArray<fast::SlotState> ended;
    PinnedArray<std::uint32_t> count;
    Event began, walked, harvested;
  };

  void push(std::uint32_t launch) final;
  Outcome pop() final;

  /// `starts` is in device memory, and `count` at least 1.
  virtual Launch launch_starts(const fast::SlotStart* starts, std::uint32_t count) = 0;
  virtual Launch launch_walks(std::uint32_t steps, Watch watch) = 0;

  /// Queues a kernel. With a recorder, it also waits for it and records it.
  void run(const char* name, const std::function<Launch()>& queue);

  Device device_;
  std::uint64_t max_steps_;
  fast::Recorder* recorder_;
  Geometry geometry_;
  std::size_t size_;
  /// Slots beyond the size fill up the last of these, and stay idle.
  std::size_t warp_count_;
  DeviceArray<WarpPoints> warps_;
  DeviceArray<std::uint64_t> steps_;
  DeviceArray<std::uint32_t> tags_;
  DeviceArray<fast::SlotPoint> start_table_;
  Staging<fast::SlotStart> starts_;
  mutable Staging<fast::SlotState> states_;
  std::array<Bin, kDepth> bins_;
  std::uint64_t pushed_ = 0;
  std::uint64_t popped_ = 0;
  DeviceArray<std::uint32_t> ended_count_;
  DeviceArray<fast::Tally> tallies_;
};

}  // namespace ecc2k::kernels

// The engines' slots, on the current device.
namespace ecc2k::hybrid {
std::unique_ptr<fast::Slots> make_slots(const kernels::Device& device, const fast::SlotSetup& setup);
}
namespace ecc2k::lean {
std::unique_ptr<fast::Slots> make_slots(const kernels::Device& device, const fast::SlotSetup& setup);
}
namespace ecc2k::bitsliced {
std::unique_ptr<fast::Slots> make_slots(const kernels::Device& device, const fast::SlotSetup& setup,
                                        std::optional<int> batch);
}
