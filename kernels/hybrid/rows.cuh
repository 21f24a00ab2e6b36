// A thread's 32 working elements as rows of words, and their transposition into bit planes.
#pragma once

#include <cstdint>

#include "common/fast/planes.hpp"
#include "kernels/hybrid/element.cuh"

namespace ecc2k::hybrid {

/// The first row of each coordinate. So a plane holds x in its low half, and y in its high.
enum Coordinate { kX = 0, kY = kernels::kWalksPerThread };

template <int M>
using PolynomialPlanes = fast::Planes<fast::Basis::kPolynomial, M, ThreadOps>;

/// The bits from 128 up are packed into `TopRows` words: word r has those of rows r, r + TopRows, ... side by side,
/// which spares the first stages of their transposition.
template <int M, int TopRows>
class Rows {
 public:
  static constexpr int kCount = 2 * kernels::kWalksPerThread;

  Rows() = default;

  __device__ __forceinline__ explicit Rows(const PolynomialPlanes<M>& planes) {
    ECC2K_UNROLL
    for (int i = 0; i <= M; ++i) words_[i / 32][i % 32] = planes.bit[i];
    fast::for_each_index<kWords>([&](auto w) { fast::planes_to_rows<ThreadOps, bits(w), rows(w)>(words_[w]); });
  }

  __device__ __forceinline__ PolynomialPlanes<M> into_planes() {
    fast::for_each_index<kWords>([&](auto w) { fast::rows_to_planes<ThreadOps, bits(w), rows(w)>(words_[w]); });
    PolynomialPlanes<M> planes;
    ECC2K_UNROLL
    for (int i = 0; i <= M; ++i) planes.bit[i] = words_[i / 32][i % 32];
    return planes;
  }

  __device__ __forceinline__ kernels::Quad low(int row) const {
    return {words_[0][row] | std::uint64_t{words_[1][row]} << 32, words_[2][row] | std::uint64_t{words_[3][row]} << 32};
  }

  __device__ __forceinline__ void set_low(int row, const kernels::Quad& low) {
    ECC2K_UNROLL
    for (int w = 0; w < 4; ++w) words_[w][row] = (w < 2 ? low.low : low.high) >> (32 * (w % 2));
  }

  __device__ __forceinline__ std::uint32_t& top(int index) { return words_[4][index]; }

 private:
  // An element's 32-bit words are transposed one at a time.
  static constexpr int kWords = M / 32 + 1;
  static constexpr int bits(int word) { return word + 1 < kWords ? 32 : M % 32 + 1; }
  static constexpr int rows(int word) { return word < 4 ? kCount : TopRows; }

  std::uint32_t words_[5][kCount] = {};
};

}  // namespace ecc2k::hybrid
