// The hybrid step: the walk's linear maps in bit planes, and its products on clmad.
#pragma once

#include <cstdint>

#include "kernels/hybrid/inversion.cuh"
#include "kernels/hybrid/launch.hpp"
#include "kernels/hybrid/rows.cuh"
#include "kernels/warp_probe.cuh"

namespace ecc2k::hybrid {

using fast::Operation;

/// A call serves all of a warp's walks, and one on planes serves both their coordinates.
constexpr std::uint32_t kWalks = kernels::kWalksPerWarp;
constexpr std::uint32_t kCoordinates = 2 * kWalks;

/// Turns each (x, y) of the column into (d, e) = (x + σ^j x, y + σ^j y).
/// Returns a mask in which bit i says that walk i is not distinguished.
template <class Column, class Probe>
__device__ __forceinline__ std::uint32_t thread_differences(Column& column, std::uint32_t cutoff, const Probe& probe) {
  const auto planes = probe.start(Operation::kToPlanes, kCoordinates).stop(column.load_planes());
  const auto point = probe.start(Operation::kToNormal, kCoordinates).stop(fast::to_normal(planes));
  auto weight = probe.start(Operation::kHamming, kWalks).stop(fast::weight(point));
  const std::uint32_t moving = probe.start(Operation::kBelow, kWalks).stop(fast::above(weight, cutoff));
  // The weight of x chooses j for y as well, so the low half of each word replaces the high.
  ECC2K_UNROLL
  for (int i = 1; i <= 3; ++i) weight.bit[i] = __byte_perm(weight.bit[i], 0, 0x1010);
  const auto sum = probe.start(Operation::kSqseq, kCoordinates).stop(fast::add_frobenius(point, weight));
  const auto factors = probe.start(Operation::kMultprep, kCoordinates).stop(fast::to_polynomial(sum));
  const auto timer = probe.start(Operation::kFromPlanes, kCoordinates);
  column.store_planes(factors);
  timer.stop();
  return moving;
}

/// One step of a thread's 16 walks. The column and `points` both hold (x, y) before and after.
///
/// A distinguished point is computed on like any other, but keeps its value: the walk is frozen until the harvest.
/// The others record `taken`, so a slot's last record is the number of steps that its walk took.
template <int M, class Column, class Probe>
__device__ __forceinline__ void warp_step(Column& column, kernels::WarpPoints& points, const Parameters& parameters,
                                          int lane, std::uint32_t taken, const Probe& probe) {
  using Ops = typename Column::Ops;
  const std::uint32_t moving = thread_differences(column, parameters.cutoff, probe);

  // Montgomery's trick, with the numerators folded in: e_i becomes e_i · d_0 ··· d_(i-1).
  const auto forward_timer = probe.start(Operation::kForwardPass, kWalks);
  Element<M, Ops> product = column.load(kX, 0);
  ECC2K_NO_UNROLL
  for (int i = 1; i < kernels::kWalksPerThread; ++i) {
    column.store(kY, i, product * column.load(kY, i));
    product = product * column.load(kX, i);
  }
  forward_timer.stop(product);

  // 1 / (d_0 ··· d_i)
  Element<M, Ops> inverse = probe.start(Operation::kInversion, 1).stop(warp_invert(product, parameters.powers, lane));
  const auto backward_timer = probe.start(Operation::kBackwardPass, kWalks);
  ECC2K_NO_UNROLL
  for (int i = kernels::kWalksPerThread - 1; i >= 0; --i) {
    const int index = i * kernels::kWarpSize + lane;
    Point<M, Ops> p = to_point<M, Ops>(points.point(index));
    const Element<M, Ops> d = column.load(kX, i);
    const Element<M, Ops> slope = inverse * column.load(kY, i);
    if (i > 0) inverse = inverse * d;
    const Point<M, Ops> next = fast::add_along(p, d, slope, to_element<M, Ops>(parameters.a));
    const bool moves = (moving >> i & 1) != 0;
    if (moves) p = next;
    column.store(kX, i, p.x);
    column.store(kY, i, p.y);
    points.set(index, to_slot_point(p), moves ? taken : points.taken(index));
  }
  backward_timer.stop();
}

/// `Column` holds a thread's working elements, and names the arithmetic: see TileColumn.
template <int M, class Column, class Probe>
__device__ __forceinline__ void warp_walk(std::uint32_t steps, const Parameters& parameters, kernels::WarpPoints* warps,
                                          const Probe& probe) {
  using Ops = typename Column::Ops;
  extern __shared__ kernels::Quad tiles[];
  const int lane = static_cast<int>(threadIdx.x % kernels::kWarpSize);
  kernels::WarpPoints& points = warps[kernels::grid_warp()];
  Column column(reinterpret_cast<typename Column::Tile*>(tiles)[threadIdx.x / kernels::kWarpSize], lane);

  ECC2K_NO_UNROLL
  for (int i = 0; i < kernels::kWalksPerThread; ++i) {
    const Point<M, Ops> p = to_point<M, Ops>(points.point(i * kernels::kWarpSize + lane));
    column.store(kX, i, p.x);
    column.store(kY, i, p.y);
  }
  ECC2K_NO_UNROLL
  for (std::uint32_t taken = 1; taken <= steps; ++taken) {
    probe.start(Operation::kNothing, 0).stop();
    const auto timer = probe.start(Operation::kIteration, kWalks);
    warp_step<M>(column, points, parameters, lane, taken, probe);
    timer.stop();
  }
}

}  // namespace ecc2k::hybrid
