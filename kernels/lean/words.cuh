// Polynomials over GF(2) in 32-bit words, for arithmetic in shifts.
#pragma once

#include <cstdint>

#include "common/fast/unroll.hpp"

namespace ecc2k::lean {

/// The lowest word is first. Words beyond either end are zero.
template <int N>
struct Words {
  std::uint32_t word[N];

  __device__ __forceinline__ std::uint32_t operator[](int i) const { return i >= 0 && i < N ? word[i] : 0; }
  __device__ __forceinline__ std::uint64_t limb(int i) const {
    return (*this)[2 * i] | std::uint64_t{(*this)[2 * i + 1]} << 32;
  }
};

template <int N>
__device__ __forceinline__ Words<N> words_of(const std::uint64_t* limbs) {
  Words<N> a;
  ECC2K_UNROLL
  for (int i = 0; i < N; ++i) a.word[i] = static_cast<std::uint32_t>(limbs[i / 2] >> (32 * (i % 2)));
  return a;
}

/// The first N words of a·c^Shift, without the terms whose power is negative.
template <int N, int Shift, int A>
__device__ __forceinline__ Words<N> shifted(const Words<A>& a) {
  constexpr int kBits = Shift & 31;
  constexpr int kWords = Shift >> 5;
  Words<N> r;
  ECC2K_UNROLL
  for (int i = 0; i < N; ++i) {
    const int j = i - kWords;
    // A plain shift to the left can run on the IMAD pipe.
    r.word[i] = kBits == 0 || j <= 0 ? a[j] << kBits : j > A ? 0 : __funnelshift_l(a[j - 1], a[j], kBits);
  }
  return r;
}

template <int A, int B>
__device__ __forceinline__ Words<(A > B ? A : B)> operator+(const Words<A>& a, const Words<B>& b) {
  Words<(A > B ? A : B)> sum;
  ECC2K_UNROLL
  for (int i = 0; i < (A > B ? A : B); ++i) sum.word[i] = a[i] ^ b[i];
  return sum;
}

/// The first N words of a · Σ c^Exponents, with each term cut off as by `shifted`.
template <int N, int... Exponents, int A>
__device__ __forceinline__ Words<N> times(const Words<A>& a) {
  return (... + shifted<N, Exponents>(a));
}

}  // namespace ecc2k::lean
