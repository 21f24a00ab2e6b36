// Counts the carry-less products of a step, by running its arithmetic on a machine that only takes notes.
#pragma once

#include "host/cpu/vector_field.hpp"

namespace ecc2k::cpu {

template <class Machine>
class ProductCount {
 public:
  /// A step has five multiplications and a square.
  template <int M>
  static int per_iteration() {
    VectorElement<M, Notary> a;
    VectorElement<M, Notary> b;
    for (int i = 0; i < fast::FieldShape<M>::kLimbs; ++i) {
      a.limb[i] = scramble(2 * i + 1);
      b.limb[i] = scramble(2 * i + 2);
    }
    return 5 * count([&] { return a * b; }) + count([&] { return square(a); });
  }

 private:
  /// Chooses between shifts and products as Machine does. A product is a hash of its factors, so that one which is
  /// asked for twice, for its two halves, counts once.
  struct Notary {
    using Vector = std::uint64_t;
    using Wide = std::uint64_t;
    static constexpr int kShiftsPerProduct = Machine::kShiftsPerProduct;
    static inline thread_local Wide products[64];
    static inline thread_local int count;

    static Wide multiply(Vector a, Vector b) {
      const Wide product = scramble(scramble(a) + b);
      for (int i = 0; i < count; ++i) {
        if (products[i] == product) return product;
      }
      return products[count++] = product;
    }
    static Vector low(Wide w) { return w; }
    static Vector high(Wide w) { return scramble(w); }
  };

  static std::uint64_t scramble(std::uint64_t k) { return (k ^ k >> 29) * 0x9e3779b97f4a7c15; }

  template <class Operation>
  static int count(Operation operation) {
    Notary::count = 0;
    operation();
    return Notary::count;
  }
};

}  // namespace ecc2k::cpu
