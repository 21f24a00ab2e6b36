// A thread's working elements, half in shared memory and half in registers.
#pragma once

#include <cstdint>

#include "kernels/hybrid/rows.cuh"
#include "kernels/lean/field.cuh"
#include "kernels/lean/launch.hpp"

namespace ecc2k::lean {

using hybrid::Coordinate;
using hybrid::kX;
using hybrid::kY;

/// As hybrid::TileColumn. The planes need 168 registers and the products half as many, so between two transpositions
/// the x rows stay in the rest, and so do the top bits of all rows.
template <int M>
class SplitColumn {
 public:
  using Ops = LeanOps;
  using Tile = WarpTile;

  __device__ __forceinline__ SplitColumn(Tile& tile, int lane) : tile_(tile), lane_(lane) {}

  __device__ __forceinline__ hybrid::Element<M, Ops> load(Coordinate coordinate, int walk) const {
    kernels::Quad low;
    if (coordinate == kX) {
      branch_to(walk, [&](auto row) { low = copy(x_[row]); });
    } else {
      low = tile_.low[walk][lane_];
    }
    return hybrid::to_element<M, Ops>({low.low, low.high, tops_[coordinate / kY] >> top_position(walk) & 15});
  }

  __device__ __forceinline__ void store(Coordinate coordinate, int walk, const hybrid::Element<M, Ops>& e) {
    const fast::Limbs limbs = hybrid::to_limbs(e);
    if (coordinate == kX) {
      branch_to(walk, [&](auto row) { x_[row] = copy({limbs[0], limbs[1]}); });
    } else {
      tile_.low[walk][lane_] = {limbs[0], limbs[1]};
    }
    std::uint64_t& tops = tops_[coordinate / kY];
    tops = (tops & ~(std::uint64_t{15} << top_position(walk))) | limbs[2] << top_position(walk);
  }

  __device__ __forceinline__ hybrid::PolynomialPlanes<M> load_planes() const {
    hybrid::Rows<M, kTopRows> rows;
    ECC2K_UNROLL
    for (int walk = 0; walk < kWalks; ++walk) {
      rows.set_low(kX + walk, x_[walk]);
      rows.set_low(kY + walk, kernels::Quad(tile_.low[walk][lane_]));
    }
    ECC2K_UNROLL
    for (int r = 0; r < kTopRows; ++r) {
      rows.top(r) = __byte_perm(tops_[0] >> (r / 2 * 32), tops_[1] >> (r / 2 * 32), r % 2 == 0 ? 0x5410 : 0x7632);
    }
    return rows.into_planes();
  }

  __device__ __forceinline__ void store_planes(const hybrid::PolynomialPlanes<M>& planes) {
    hybrid::Rows<M, kTopRows> rows(planes);
    ECC2K_UNROLL
    for (int walk = 0; walk < kWalks; ++walk) {
      x_[walk] = rows.low(kX + walk);
      tile_.low[walk][lane_] = rows.low(kY + walk);
    }
    ECC2K_UNROLL
    for (int half = 0; half < 2; ++half) {
      const auto join = [&](int r) { return __byte_perm(rows.top(r), rows.top(r + 1), half == 0 ? 0x5410 : 0x7632); };
      tops_[half] = hybrid::kHasTop<M> ? join(0) | std::uint64_t{join(2)} << 32 : 0;
    }
  }

 private:
  static constexpr int kWalks = kernels::kWalksPerThread;
  static constexpr int kTopRows = 4;

  /// Of a walk's four bits in tops_, whose quarters are halves of the words that Rows has.
  static __device__ __forceinline__ int top_position(int walk) { return (walk & 3) * 16 + (walk & 12); }

  /// Registers have no addresses, so a row is found by a tree of branches. The whole warp takes the same ones.
  template <int First = 0, int Count = kWalks, class Visit>
  static __device__ __forceinline__ void branch_to(int walk, Visit visit) {
    if constexpr (Count == 1) {
      visit(std::integral_constant<int, First>{});
    } else if ((walk & Count / 2) == 0) {
      branch_to<First, Count / 2>(walk, visit);
    } else {
      branch_to<First + Count / 2, Count / 2>(walk, visit);
    }
  }

  static __device__ __forceinline__ kernels::Quad copy(const kernels::Quad& q) {
    return {ptx::copy(q.low), M < 64 ? 0 : ptx::copy(q.high)};
  }

  Tile& tile_;
  int lane_;
  kernels::Quad x_[kWalks] = {};
  std::uint64_t tops_[2] = {};
};

}  // namespace ecc2k::lean
