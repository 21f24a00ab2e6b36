// The shared circuits and arithmetic of common/fast, as one GPU thread runs them.
#pragma once

#include <cstdint>

#include "common/fast/packed.hpp"
#include "common/fast/slots.hpp"
#include "kernels/word_ops.cuh"

namespace ecc2k::hybrid {

struct ThreadOps : kernels::WordOps {
  using Limb = std::uint64_t;
  /// For operands that are the same in all four lanes of a quad.
  using InQuads = ThreadOps;

  static __device__ __forceinline__ Limb broadcast(std::uint64_t k) { return k; }
  static __device__ __forceinline__ Limb low(Limb a, Limb b, Limb c) { return ptx::clmad_low(a, b, c); }
  static __device__ __forceinline__ Limb high(Limb a, Limb b, Limb c) { return ptx::clmad_high(a, b, c); }
  static __device__ __forceinline__ Limb narrow(Limb a) { return static_cast<Word>(a); }
  /// The ALU and the issue slots are as busy as CLMAD already.
  static constexpr bool prefers_shifts(fast::Scaling /*scaling*/) { return false; }
};

template <int M, class Ops = ThreadOps>
using Element = fast::Packed<M, Ops>;

template <int M, class Ops = ThreadOps>
using Point = fast::Affine<M, Ops>;

/// Whether an element has bits beyond a Quad. There are then at most four.
template <int M>
constexpr bool kHasTop = M >= 128;

template <int M, class Ops = ThreadOps>
__device__ __forceinline__ Element<M, Ops> to_element(const fast::Limbs& limbs) {
  static_assert(M <= 131);
  Element<M, Ops> e;
  ECC2K_UNROLL
  for (int i = 0; i < fast::FieldShape<M>::kLimbs; ++i) e.limb[i] = i == 2 ? ThreadOps::narrow(limbs[i]) : limbs[i];
  return e;
}

template <int M, class Ops = ThreadOps>
__device__ __forceinline__ fast::Limbs to_limbs(const Element<M, Ops>& e) {
  fast::Limbs limbs{};
  ECC2K_UNROLL
  for (int i = 0; i < fast::FieldShape<M>::kLimbs; ++i) limbs[i] = e.limb[i];
  return limbs;
}

template <int M, class Ops = ThreadOps>
__device__ __forceinline__ Point<M, Ops> to_point(const fast::SlotPoint& p) {
  return {to_element<M, Ops>(p.x), to_element<M, Ops>(p.y)};
}

template <int M, class Ops = ThreadOps>
__device__ __forceinline__ fast::SlotPoint to_slot_point(const Point<M, Ops>& p) {
  return {to_limbs(p.x), to_limbs(p.y)};
}

}  // namespace ecc2k::hybrid
