// The vector code is compiled once for each instruction set. The linker keeps one copy of an ordinary inline function,
// perhaps one with instructions that the processor lacks. So all of it is a template over a `Machine` that is private
// to its source file, and calls nothing else.
//
// A Machine supplies:
//   Vector                   64-bit lanes, with the operators of an integer
//   Wide                     128 bits for each lane, in any order, with ^
//   multiply(a, b)           the carry-less products of the lanes, as a Wide
//   low(w), high(w)          the halves of a Wide, as Vectors
//   kShiftsPerProduct        the most terms that a constant may have for shifts to be cheaper than a product with it
//   kTernaryLogic            whether any function of three Vectors is one instruction
//   interleave_bytes(a, b)   optional: in every 16 bytes, a and b become the perfect shuffle of the two
#pragma once

#include <cstdint>

#include "common/fast/packed.hpp"

namespace ecc2k::cpu {

/// What the templates of common/fast need.
template <class Machine>
struct VectorOps {
  using Limb = typename Machine::Vector;
  using Word = Limb;
  static constexpr int kWordBits = 64;

  static ECC2K_INLINE Limb broadcast(std::uint64_t k) { return Limb{} | k; }
  // The compiler makes one product for both halves.
  static ECC2K_INLINE Limb low(Limb a, Limb b, Limb c) { return Machine::low(Machine::multiply(a, b)) ^ c; }
  static ECC2K_INLINE Limb high(Limb a, Limb b, Limb c) { return Machine::high(Machine::multiply(a, b)) ^ c; }
  static ECC2K_INLINE Limb narrow(Limb a) { return a; }
  static constexpr bool prefers_shifts(fast::Scaling s) { return s.terms <= Machine::kShiftsPerProduct; }

  static ECC2K_INLINE Word splat(std::uint64_t k) { return broadcast(k); }
  static ECC2K_INLINE Word select(Word mask, Word a, Word b) { return b ^ (mask & (a ^ b)); }
  static ECC2K_INLINE Word xor3(Word a, Word b, Word c) { return a ^ b ^ c; }
  static ECC2K_INLINE Word majority(Word a, Word b, Word c) { return select(a ^ b, c, a); }
};

}  // namespace ecc2k::cpu
