// One inversion for a whole warp.
#pragma once

#include <cstdint>

#include "kernels/hybrid/element.cuh"
#include "kernels/hybrid/powers.hpp"

namespace ecc2k::hybrid {

using kernels::kAllLanes;

template <int M, class Ops>
__device__ __forceinline__ Element<M, Ops> warp_shuffle_xor(Element<M, Ops> e, int mask) {
  ECC2K_UNROLL
  for (int i = 0; i < fast::FieldShape<M>::kLimbs; ++i) {
    const bool narrow = fast::limb_bits(M + 1, i) <= 32;
    e.limb[i] = narrow ? __shfl_xor_sync(kAllLanes, static_cast<std::uint32_t>(e.limb[i]), mask)
                       : __shfl_xor_sync(kAllLanes, e.limb[i], mask);
  }
  return e;
}

/// The sum of all lanes' elements, in every lane.
template <int M, class Ops>
__device__ __forceinline__ Element<M, Ops> warp_sum(Element<M, Ops> e) {
  ECC2K_UNROLL
  for (int i = 0; i < fast::FieldShape<M>::kLimbs; ++i) {
    const bool narrow = fast::limb_bits(M + 1, i) <= 32;
    const std::uint64_t low = __reduce_xor_sync(kAllLanes, static_cast<std::uint32_t>(e.limb[i]));
    const std::uint64_t high = narrow ? 0 : __reduce_xor_sync(kAllLanes, static_cast<std::uint32_t>(e.limb[i] >> 32));
    e.limb[i] = low | high << 32;
  }
  return e;
}

template <int M, class Ops>
__device__ __forceinline__ Element<M, Ops> look_up(const PowerTable& table, int nibble, std::uint32_t value) {
  const kernels::Quad low = table.low[nibble][value];
  return to_element<M, Ops>({low.low, low.high, kHasTop<M> ? table.top[nibble][value] : 0});
}

/// A power of σ of an element that every lane holds. Each lane maps one nibble, and the warp sums the images.
template <int M, class Ops>
__device__ __forceinline__ Element<M, Ops> warp_frobenius(const PowerTable& table, const Element<M, Ops>& e, int lane) {
  const fast::Limbs limbs = to_limbs(e);
  const auto value = static_cast<std::uint32_t>((lane < 16 ? limbs[0] : limbs[1]) >> (4 * (lane % 16))) & 15;
  const Element<M, Ops> image = warp_sum(look_up<M, Ops>(table, lane, value));
  if constexpr (kHasTop<M>) return image + look_up<M, Ops>(table, 32, static_cast<std::uint32_t>(limbs[2]));
  return image;
}

/// Each lane's 1/e, by Montgomery's trick as a butterfly. All 32 lanes must call it, and no e may be zero.
template <int M, class Ops>
__device__ __forceinline__ Element<M, Ops> warp_invert(const Element<M, Ops>& e, const PowerTable* powers, int lane) {
  using Shared = Element<M, typename Ops::InQuads>;
  const auto share = [](const Element<M, Ops>& a) { return to_element<M, typename Ops::InQuads>(to_limbs(a)); };
  const Element<M, Ops> neighbour = warp_shuffle_xor(e, 1);
  const Shared pair = share(e * neighbour);
  const Shared other_pair = warp_shuffle_xor(pair, 2);
  // Over the quads joined so far, `all` is the product, and `others` the product without this lane's quad.
  Shared all = pair * other_pair;
  Shared others = warp_shuffle_xor(all, 4);
  ECC2K_NO_UNROLL
  for (int distance = 4; distance < kernels::kWarpSize; distance *= 2) {
    const Shared sibling = warp_shuffle_xor(all, distance);
    if (distance > 4) others = others * sibling;
    all = all * sibling;
  }
  const auto frobenius = [&](int link, const Shared& r) { return warp_frobenius(powers[link], r, lane); };
  const auto own = [](const Shared& a) { return to_element<M, Ops>(to_limbs(a)); };
  // The second factor does not wait for the inversion.
  return own(fast::invert(all, frobenius) * others) * (own(other_pair) * neighbour);
}

}  // namespace ecc2k::hybrid
