// The two halves of a transposition between limbs and bit planes. Each works on eight vectors, which fit in registers.
#pragma once

#include "host/cpu/machine.hpp"

namespace ecc2k::cpu {

template <class Machine>
class Transpose {
 public:
  using Vector = typename Machine::Vector;

  /// v[i] gets byte i of every lane of the eight vectors. The lanes come in the same order in each.
  static ECC2K_INLINE void split_bytes(Vector* v) {
    if constexpr (kInterleaves) {
      for_pairs<1, Machine::interleave_bytes>(v);  // (v2 v1 L,  b2 b1 b0 v0)
      for_pairs<4, Machine::interleave_bytes>(v);  // (b2 v1 L,  b1 b0 v0 v2)
      for_pairs<2, Machine::interleave_bytes>(v);  // (b2 b1 L,  b0 v0 v2 v1)
      for_pairs<1, Machine::interleave_bytes>(v);  // (b2 b1 b0, v0 v2 v1 L)
    } else {
      transpose_cells<8>(v);
    }
  }

  /// The inverse of split_bytes.
  static ECC2K_INLINE void join_bytes(Vector* v) {
    if constexpr (kInterleaves) {
      for_pairs<4, Machine::interleave_bytes>(v);  // (v0 b1 b0, v2 v1 L  b2)
      for_pairs<2, Machine::interleave_bytes>(v);  // (v0 v2 b0, v1 L  b2 b1)
      for_pairs<1, Machine::interleave_bytes>(v);  // (v0 v2 v1, L  b2 b1 b0)
      const Vector joined[8] = {v[0], v[4], v[1], v[5], v[2], v[6], v[3], v[7]};
      ECC2K_UNROLL
      for (int i = 0; i < 8; ++i) v[i] = joined[i];
    } else {
      transpose_cells<8>(v);
    }
  }

  /// In every byte, bit j of v[i] trades places with bit i of v[j].
  static ECC2K_INLINE void swap_bits(Vector* v) { transpose_cells<1>(v); }

 private:
  using Ops = VectorOps<Machine>;

  /// Byte b of lane L of vector v has the address (v2 v1 v0, L b2 b1 b0) among the vectors and within 16 bytes. An
  /// interleaving rotates the four bits on the right through one of those on the left, as the comments above show.
  static constexpr bool kInterleaves = requires(Vector v) { Machine::interleave_bytes(v, v); };

  /// Calls Step(a, b) for the four pairs that are `Distance` apart.
  template <int Distance, auto Step>
  static ECC2K_INLINE void for_pairs(Vector* v) {
    ECC2K_UNROLL
    for (int i = 0; i < 8; ++i) {
      if ((i & Distance) == 0) Step(v[i], v[i + Distance]);
    }
  }

  /// In every 2S bits, the high half of a trades places with the low half of b.
  template <int S>
  static ECC2K_INLINE void exchange(Vector& a, Vector& b) {
    const Vector low_halves = Ops::splat(~std::uint64_t{0} / ((std::uint64_t{1} << S) + 1));
    if constexpr (Machine::kTernaryLogic) {
      const Vector high_of_a = a >> S;
      a = Ops::select(low_halves, a, b << S);
      b = Ops::select(low_halves, high_of_a, b);
    } else {
      const Vector difference = (a >> S ^ b) & low_halves;
      a ^= difference << S;
      b ^= difference;
    }
  }

  /// Transposes 8 × 8 cells of `Bits` bits.
  template <int Bits>
  static ECC2K_INLINE void transpose_cells(Vector* v) {
    for_pairs<4, exchange<4 * Bits>>(v);
    for_pairs<2, exchange<2 * Bits>>(v);
    for_pairs<1, exchange<Bits>>(v);
  }
};

}  // namespace ecc2k::cpu
