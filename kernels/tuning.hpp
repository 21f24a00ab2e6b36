// The numbers that shape a launch.
#pragma once

#include <algorithm>
#include <cstddef>

namespace ecc2k::kernels {

constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = ~0U;

struct Tuning {
  int oldest_architecture;
  int max_warps;  ///< In a block of the walk kernel, which has an SM to itself.
};

/// The planes of both hybrid engines just fit in 168 registers a thread, and an SM has that many for twelve warps.
constexpr Tuning kHybridTuning = {.oldest_architecture = 80, .max_warps = 12};
/// Twelve warps leave a thread 168 registers, which hold a small product, a group's loads and four routes.
constexpr Tuning kBitslicedTuning = {.oldest_architecture = 75, .max_warps = 12};

/// Of the hybrid engines.
constexpr int kWalksPerThread = 16;
constexpr int kWalksPerWarp = kWalksPerThread * kWarpSize;

constexpr int kHybridStartThreads = 128;
constexpr int kHarvestThreads = 256;

struct Geometry {
  int blocks;
  int warps_per_block;

  constexpr int warps() const { return blocks * warps_per_block; }
  constexpr int threads_per_block() const { return warps_per_block * kWarpSize; }
};

template <class T>
constexpr T divide_up(T a, T b) {
  return a / b + (a % b == 0 ? 0 : 1);
}

/// A thread for each of `count` items.
constexpr Geometry geometry_for(std::size_t count, int threads_per_block) {
  return {static_cast<int>(divide_up<std::size_t>(count, threads_per_block)), threads_per_block / kWarpSize};
}

/// One block an SM, as large as shared memory allows. Fewer warps than that are spread over the SMs.
constexpr Geometry fit_geometry(const Tuning& tuning, int multiprocessors, std::size_t warps_in_shared_memory,
                                std::size_t warps_wanted) {
  const std::size_t largest_block = std::min<std::size_t>(tuning.max_warps, warps_in_shared_memory);
  const auto warps = static_cast<int>(std::clamp<std::size_t>(warps_wanted, 1, multiprocessors * largest_block));
  const int warps_per_block = divide_up(warps, multiprocessors);
  return {divide_up(warps, warps_per_block), warps_per_block};
}

}  // namespace ecc2k::kernels
