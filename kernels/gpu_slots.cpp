#include "kernels/gpu_slots.hpp"

#include <algorithm>
#include <format>
#include <nvtx3/nvtx3.hpp>

#include "common/fast/recorder.hpp"
#include "kernels/harvest.hpp"
#include "kernels/timing.hpp"

namespace ecc2k::kernels {
namespace {

struct Domain {
  static constexpr const char* name = "ecc2k";
};
using Phase = nvtx3::scoped_range_in<Domain>;

/// Saves and loads go in pieces of 2 MB, which spares pinned memory.
constexpr std::size_t kStagedStates = 1 << 15;

std::vector<WarpPoints> filled_warps(std::size_t count, const fast::SlotPoint& filler) {
  WarpPoints points{};
  for (int index = 0; index < kWalksPerWarp; ++index) points.set(index, filler, 0);
  return std::vector<WarpPoints>(count, points);
}

}  // namespace

GpuSlots::GpuSlots(Device device, const fast::SlotSetup& setup, Geometry geometry, std::size_t size)
    : device_(std::move(device)),
      max_steps_(setup.max_steps),
      recorder_(setup.recorder),
      geometry_(geometry),
      size_(size),
      warp_count_(divide_up<std::size_t>(size, kWalksPerWarp)),
      warps_(filled_warps(warp_count_, setup.filler)),
      steps_(std::vector(warp_count_ * kWalksPerWarp, fast::kIdle)),
      tags_(std::vector<std::uint32_t>(size)),
      start_table_(setup.start_table),
      starts_(size),
      states_(std::min(size, kStagedStates)),
      bins_{Bin(size), Bin(size)},
      ended_count_(1),
      tallies_(geometry.warps()) {
  if (recorder_ != nullptr) recorder_->sharing = geometry.warps_per_block;
}

// A queued harvest would write to its bin.
GpuSlots::~GpuSlots() {
  if (cudaSetDevice(device_.index) != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) cudaGetLastError();
}

std::string GpuSlots::placement() const {
  return std::format("{}, {} x {} threads", device_.name, geometry_.blocks, geometry_.threads_per_block());
}

void GpuSlots::start(std::span<const fast::SlotStart> starts) {
  if (starts.empty()) return;
  make_current(device_.index);
  starts_.send(starts);
  run("start", [&] { return launch_starts(starts_.on_device(), static_cast<std::uint32_t>(starts.size())); });
}

void GpuSlots::write(std::span<const fast::SlotState> states) {
  const Phase phase("load");
  make_current(device_.index);
  while (!states.empty()) {
    const auto count = static_cast<std::uint32_t>(std::min(states.size(), states_.size()));
    states_.send(states.first(count));
    launch_write(slots(), states_.on_device(), count);
    states = states.subspan(count);
  }
}

std::vector<fast::SlotState> GpuSlots::read(std::uint32_t stride, std::uint32_t first) const {
  const Phase phase("save");
  make_current(device_.index);
  std::vector<fast::SlotState> states;
  states.reserve(size_ / stride + 1);
  for (std::size_t slot = first; slot < size_; slot += states_.size() * stride) {
    const auto count = static_cast<std::uint32_t>(std::min((size_ - slot - 1) / stride + 1, states_.size()));
    launch_read(slots(), stride, static_cast<std::uint32_t>(slot), states_.on_device(), count);
    std::ranges::copy_if(states_.receive(count), std::back_inserter(states),
                         [](const fast::SlotState& state) { return state.steps != fast::kIdle; });
  }
  return states;
}

std::vector<fast::SlotState> GpuSlots::advance(std::uint32_t launch) {
  push(launch);
  return pop().ended;
}

void GpuSlots::push(std::uint32_t launch) {
  if (pushed_ - popped_ == kDepth) throw std::logic_error("the queue of launches is full");
  const Phase phase("advance");
  make_current(device_.index);
  Bin& bin = bins_[pushed_++ % kDepth];
  const Watch watch{recorder_ != nullptr ? recorder_->watched : 0, tallies_.data()};
  if (watch.operations != 0) tallies_.upload(std::vector<fast::Tally>(geometry_.warps()));
  bin.began.record();
  run("walk", [&] { return launch_walks(launch, watch); });
  bin.walked.record();
  check(cudaMemsetAsync(ended_count_.data(), 0, sizeof(std::uint32_t), nullptr), "emptying the harvest's bin");
  run("harvest", [&] {
    return launch_harvest(slots(), warp_count_, launch, max_steps_, {bin.ended.data(), ended_count_.data()});
  });
  bin.count.fetch(ended_count_.data(), 1);
  bin.harvested.record();
  if (watch.operations != 0) recorder_->tallies = tallies_.download(geometry_.warps());
}

fast::LaunchQueue::Outcome GpuSlots::pop() {
  if (pushed_ == popped_) throw std::logic_error("no launch is queued");
  const Phase phase("collect");
  make_current(device_.index);
  const Bin& bin = bins_[popped_++ % kDepth];
  bin.harvested.wait("walking");
  const std::uint32_t count = *bin.count.data();
  if (count > size_) throw Error(ExitCode::kCheckFailed, "the device returned more walks than it has; it is faulty");
  return {{bin.ended.data(), bin.ended.data() + count}, bin.walked.seconds_since(bin.began)};
}

void GpuSlots::run(const char* name, const std::function<Launch()>& queue) {
  const Phase phase(name);
  if (recorder_ == nullptr) {
    queue();
  } else {
    recorder_->kernels[name] = time_kernel(device_, queue);
  }
}

}  // namespace ecc2k::kernels
