// A thread's working elements in shared memory.
#pragma once

#include <cstdint>

#include "kernels/hybrid/launch.hpp"
#include "kernels/hybrid/rows.cuh"

namespace ecc2k::hybrid {

/// One lane's column of its warp's tile. No other thread touches it, so the kernel needs no barrier.
template <int M>
class TileColumn {
 public:
  using Ops = ThreadOps;
  using Tile = WarpTile;

  __device__ __forceinline__ TileColumn(Tile& tile, int lane) : tile_(tile), lane_(lane) {}

  __device__ __forceinline__ Element<M> load(Coordinate coordinate, int walk) const {
    const kernels::Quad low = tile_.low[coordinate + walk][lane_];
    return to_element<M>({low.low, low.high, kHasTop<M> ? top(coordinate + walk) : 0U});
  }

  __device__ __forceinline__ void store(Coordinate coordinate, int walk, const Element<M>& e) {
    const fast::Limbs limbs = to_limbs(e);
    tile_.low[coordinate + walk][lane_] = {limbs[0], limbs[1]};
    if constexpr (kHasTop<M>) top(coordinate + walk) = static_cast<std::uint8_t>(limbs[2]);
  }

  __device__ __forceinline__ PolynomialPlanes<M> load_planes() const {
    Rows<M, Tile::kTopRows> rows;
    ECC2K_UNROLL
    for (int row = 0; row < Tile::kRows; ++row) {
      rows.set_low(row, kernels::Quad(tile_.low[row][lane_]));
      if (kHasTop<M> && row < Tile::kTopRows) rows.top(row) = tile_.top[row][lane_];
    }
    return rows.into_planes();
  }

  __device__ __forceinline__ void store_planes(const PolynomialPlanes<M>& planes) {
    Rows<M, Tile::kTopRows> rows(planes);
    ECC2K_UNROLL
    for (int row = 0; row < Tile::kRows; ++row) {
      if (kHasTop<M> && row < Tile::kTopRows) tile_.top[row][lane_] = rows.top(row);
      tile_.low[row][lane_] = rows.low(row);
    }
  }

 private:
  __device__ __forceinline__ std::uint8_t& top(int row) const {
    const auto index = static_cast<unsigned>(row);
    return reinterpret_cast<std::uint8_t*>(&tile_.top[index % Tile::kTopRows][lane_])[index / Tile::kTopRows];
  }

  Tile& tile_;
  int lane_;
};

}  // namespace ecc2k::hybrid
