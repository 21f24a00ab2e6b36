// All that the client sees of the GPU code. Plain C++.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/fast/slots.hpp"
#include "kernels/geometries.hpp"
#include "kernels/tuning.hpp"

namespace ecc2k::kernels {

struct Device {
  int index;
  std::string name;
  std::string uuid;
  int architecture;  ///< 90 for sm_90.
  int multiprocessors;
  int multiprocessor_threads;  ///< The most that can be resident on one.
  std::size_t memory_bytes;
  std::size_t shared_bytes;  ///< The most that a block can opt in to.
  int driver;                ///< The CUDA version that its driver implements: 13030 for 13.3.

  /// Whether it is the tests' emulator, whose clocks and timers say nothing about a GPU.
  bool emulated() const { return name.starts_with("Emulated "); }
};

struct DeviceList {
  std::vector<Device> devices;
  std::string why_none;  ///< Set when `devices` is empty.
};

/// The GPUs that CUDA_VISIBLE_DEVICES leaves. Having none, or no driver, is not an error.
DeviceList find_devices();

enum class GpuEngine { kHybrid, kBitsliced, kHybridLean };

/// Of both hybrid engines.
inline constexpr std::array kHybridDegrees = {131, 89, 83, 41};
inline constexpr std::array kBitslicedDegrees = {131, 83};

constexpr std::string_view name_of(GpuEngine engine) {
  return engine == GpuEngine::kBitsliced ? "bitsliced" : engine == GpuEngine::kHybrid ? "hybrid" : "hybrid-lean";
}

constexpr std::span<const int> degrees_of(GpuEngine engine) {
  return engine == GpuEngine::kBitsliced ? std::span<const int>(kBitslicedDegrees) : kHybridDegrees;
}

/// Every engine, the one with the lowest floor first. The order hangs on whether CLMAD has more than two lanes an SM.
/// sm_80's rate is unknown, and is presumed to be like that of the other chips for data centres.
constexpr std::array<GpuEngine, 3> engines_by_floor(int architecture) {
  const bool wide_clmad = architecture == 80 || architecture / 10 == 9 || architecture / 10 == 10;
  if (wide_clmad) return {GpuEngine::kHybrid, GpuEngine::kHybridLean, GpuEngine::kBitsliced};
  return {GpuEngine::kHybridLean, GpuEngine::kBitsliced, GpuEngine::kHybrid};
}

/// The groups of 32 walks that share an inversion in the bitsliced engine. At 32 an iteration has 2% more products
/// than at 128, with a quarter of the walks in flight.
constexpr int kDefaultBatch = 32;
/// The emulator would take minutes to start so many.
constexpr int kEmulatedBatch = 2;
constexpr int kLargestBatch = 512;

constexpr std::size_t walks_per_warp(GpuEngine engine, int batch) {
  return engine == GpuEngine::kBitsliced ? std::size_t{kWarpSize} * batch : kWalksPerWarp;
}

/// Why this build cannot run the engine on the card, with the remedy, or nothing if it can. This opens a context on
/// the card, which takes memory and can lock others out, so ask only about a card that is wanted.
std::string find_obstacle(const Device& device, GpuEngine engine);

/// Clears what a fault has left on a card, as far as a process can. Nothing of the card's may be in use.
void reset_device(const Device& device);

/// Needs a device without an obstacle, and one of the engine's degrees. Only the bitsliced engine has a batch. Without
/// one, few walks are spread over the card before any share an inversion.
std::unique_ptr<fast::Slots> make_gpu_slots(const Device& device, GpuEngine engine, const fast::SlotSetup& setup,
                                            std::optional<int> batch);

/// Something for each of an SM's pipes that can limit a walk kernel.
template <class T>
struct Pipes {
  T lop3;  ///< The ALU, which runs LOP3 and the other logic and integer instructions.
  T clmad;
  T shared;  ///< In four-byte words, shuffles included.
};

/// The lanes that each pipe serves in one SM clock, measured now. An emulated card has none, and CLMAD has none where
/// the hybrid engine has an obstacle. Needs a device on which the bitsliced engine has none.
Pipes<std::optional<double>> measure_pipe_rates(const Device& device);

/// What an iteration at m = 131 needs of each pipe, in lanes, as scripts/sass-report counts it on sm_90. A test keeps
/// it near the counts of every architecture.
constexpr Pipes<double> pipe_loads(GpuEngine engine, int batch) {
  if (engine == GpuEngine::kHybrid) return {309, 146, 53};
  if (engine == GpuEngine::kHybridLean) return {1030, 32, 37};
  return {2354 + 2500.0 / batch, 0, 1223 + 1350.0 / batch};
}

}  // namespace ecc2k::kernels
