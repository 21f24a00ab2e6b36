// Between 64 parts with polynomials in their lanes, and bit planes in the normal basis.
//
// Write c^(8k+i) as (c⁸)^k c^i. Since c⁸ = γ_8, the circuit that turns powers of c into γ_i also turns powers of c⁸
// into γ_8k, with 1 in the place of γ_0. That much only adds whole bytes. Then the same circuit turns c^i into γ_i
// within each byte, and γ_8k γ_i = γ_(8k+i) + γ_(8k-i).
//
// So a change of basis has two halves, as a transposition has, and one pass does a half of each:
//
//   limbs  <──  bytes: by octets of parts  ──>  bytes[k][octet]  <──  bits: by k  ──>  planes 8k to 8k + 7
//
// Passes are what costs, since a processor stores vectors more slowly than it adds them. They are loops, since it also
// decodes long straight-line code more slowly than it runs it.
#pragma once

#include "common/fast/planes.hpp"
#include "host/cpu/part.hpp"
#include "host/cpu/transpose.hpp"

namespace ecc2k::cpu {

template <int M, class Machine>
class BasisChange {
 public:
  using Vector = typename Machine::Vector;
  using NormalPlanes = fast::Planes<fast::Basis::kNormal, M, VectorOps<Machine>>;
  static constexpr int kParts = 64;
  static constexpr int kSlots = kParts * Part<Machine>::kLanes;

  /// The polynomials have `Bits` bits, and need not be reduced.
  template <int Bits, class Probe>
  [[gnu::noinline]] static void load(Bundle* bundles, Member member, NormalPlanes& normal, Probe probe) {
    constexpr int kBytes = (Bits + 7) / 8;
    // γ_i = γ_(2M+1-i) finishes the reduction. The bytes below this one have nothing to take from it.
    constexpr int kFirstMirrored = std::min(2 * M + 2 - Bits, M + 1) / 8;
    Vector scratch[8 * kBytes];

    const auto bytes_timer = probe.start(fast::Operation::kToPlanes, kSlots);
    ECC2K_NO_UNROLL
    for (int octet = 0; octet < 8; ++octet) {
      Vectors<kPolynomial, kBytes> bytes;
      fast::for_each_index<kLimbs>([&](auto limb) {
        Vector v[8];
        ECC2K_UNROLL
        for (int i = 0; i < 8; ++i) v[i] = part(bundles, octet, i).load(member, limb);
        Transpose<Machine>::split_bytes(v);
        copy<std::min(8, kBytes - 8 * limb)>(v, bytes.bit + 8 * limb);
      });
      copy<kBytes, 1, 8>(fast::to_normal(bytes).bit, scratch + octet);
    }
    bytes_timer.stop(scratch);

    const auto bits_timer = probe.start(fast::Operation::kToNormal, kSlots);
    Vectors<kNormal, 8> above{};
    ECC2K_NO_UNROLL
    for (int k = kBytes - 1; k >= 0; --k) {
      Vectors<kPolynomial, 8> bits;
      copy<8>(scratch + 8 * k, bits.bit);
      Transpose<Machine>::swap_bits(bits.bit);
      const Vectors<kNormal, 8> factors = fast::to_normal(bits);
      copy<8>(add_mirrored(factors, above).bit, (k < kFirstMirrored ? normal.bit : scratch) + 8 * k);
      above = factors;
    }
    ECC2K_UNROLL
    for (int i = 8 * kFirstMirrored; i <= M; ++i) {
      normal.bit[i] = 2 * M + 1 - i < Bits ? scratch[i] ^ scratch[2 * M + 1 - i] : scratch[i];
    }
    bits_timer.stop(normal);
  }

  /// The polynomials that it stores are reduced.
  template <class Probe>
  static ECC2K_INLINE void store(Bundle* bundles, Member member, const NormalPlanes& normal, Probe probe) {
    constexpr int kBytes = M / 8 + 1;
    Vector scratch[8 * kBytes];

    const auto bits_timer = probe.start(fast::Operation::kMultprep, kSlots);
    Vectors<kNormal, 8> factors{};
    const auto store_factors = [&](int k) __attribute__((always_inline)) {
      Vectors<kPolynomial, 8> bits = fast::to_polynomial(factors);
      Transpose<Machine>::swap_bits(bits.bit);
      copy<8>(bits.bit, scratch + 8 * k);
    };
    copy<M % 8 + 1>(normal.bit + 8 * (kBytes - 1), factors.bit);
    store_factors(kBytes - 1);
    ECC2K_NO_UNROLL
    for (int k = kBytes - 2; k >= 0; --k) {
      Vectors<kNormal, 8> planes;
      copy<8>(normal.bit + 8 * k, planes.bit);
      factors = add_mirrored(planes, factors);
      store_factors(k);
    }
    bits_timer.stop(scratch);

    const auto bytes_timer = probe.start(fast::Operation::kFromPlanes, kSlots);
    ECC2K_NO_UNROLL
    for (int octet = 0; octet < 8; ++octet) {
      Vectors<kNormal, kBytes> normal_bytes;
      copy<kBytes, 8, 1>(scratch + octet, normal_bytes.bit);
      const Vectors<kPolynomial, kBytes> bytes = fast::to_polynomial(normal_bytes);
      fast::for_each_index<kLimbs>([&](auto limb) {
        Vector v[8] = {};
        copy<std::min(8, kBytes - 8 * limb)>(bytes.bit + 8 * limb, v);
        Transpose<Machine>::join_bytes(v);
        ECC2K_UNROLL
        for (int i = 0; i < 8; ++i) part(bundles, octet, i).store(member, limb, v[i]);
      });
    }
    bytes_timer.stop();
  }

  /// Sets `moving` from a plane.
  static ECC2K_INLINE void store_moving(Bundle* bundles, Vector plane) {
    Vector v[8] = {plane};
    Transpose<Machine>::join_bytes(v);
    ECC2K_NO_UNROLL
    for (int octet = 0; octet < 8; ++octet) {
      ECC2K_UNROLL
      for (int i = 0; i < 8; ++i) {
        part(bundles, octet, i).set_moving(-(v[i] & 1));
        v[i] >>= 1;
      }
    }
  }

 private:
  using enum fast::Basis;
  template <fast::Basis B, int Count>
  using Vectors = fast::Planes<B, Count - 1, VectorOps<Machine>>;

  static constexpr int kLimbs = fast::FieldShape<M>::kLimbs;

  static ECC2K_INLINE Part<Machine> part(Bundle* bundles, int octet, int i) {
    return Part<Machine>(bundles + octet * (8 / Part<Machine>::kPerBundle), i);
  }

  template <int Count, int FromStride = 1, int ToStride = 1>
  static ECC2K_INLINE void copy(const Vector* from, Vector* to) {
    ECC2K_UNROLL
    for (int i = 0; i < Count; ++i) to[ToStride * i] = from[FromStride * i];
  }

  /// `above` has the factors of γ_(8k+8), whose products reach down to the planes from 8k + 1.
  static ECC2K_INLINE Vectors<kNormal, 8> add_mirrored(const Vectors<kNormal, 8>& a, const Vectors<kNormal, 8>& above) {
    Vectors<kNormal, 8> sum;
    sum.bit[0] = a.bit[0];
    ECC2K_UNROLL
    for (int i = 1; i < 8; ++i) sum.bit[i] = a.bit[i] ^ above.bit[8 - i];
    return sum;
  }
};

}  // namespace ecc2k::cpu
