#pragma once

#include <cstring>

#include "host/cpu/bundle.hpp"
#include "host/cpu/machine.hpp"

namespace ecc2k::cpu {

/// One of x, y, d and e.
using Member = Bundle::Row (Bundle::*)[3];

/// The slots of a bundle that one vector holds.
template <class Machine>
class Part {
 public:
  using Vector = typename Machine::Vector;
  static constexpr int kLanes = sizeof(Vector) / 8;
  static constexpr int kPerBundle = kBundleSlots / kLanes;

  /// Parts are numbered through the bundles.
  ECC2K_INLINE Part(Bundle* bundles, std::size_t index)
      : bundle_(bundles + index / kPerBundle), first_slot_(index % kPerBundle * kLanes) {}

  ECC2K_INLINE Vector load(Member member, int limb) const { return load((bundle_->*member)[limb]); }
  ECC2K_INLINE void store(Member member, int limb, Vector v) const { store((bundle_->*member)[limb], v); }

  template <int M>
  ECC2K_INLINE fast::Packed<M, VectorOps<Machine>> load(Member member) const {
    fast::Packed<M, VectorOps<Machine>> element;
    ECC2K_UNROLL
    for (int i = 0; i < fast::FieldShape<M>::kLimbs; ++i) element.limb[i] = load(member, i);
    return element;
  }

  template <int M>
  ECC2K_INLINE void store(Member member, const fast::Packed<M, VectorOps<Machine>>& element) const {
    ECC2K_UNROLL
    for (int i = 0; i < fast::FieldShape<M>::kLimbs; ++i) store(member, i, element.limb[i]);
  }

  ECC2K_INLINE void set_moving(Vector mask) const { store(bundle_->moving, mask); }

  /// Adds to a coordinate of the points that are not frozen.
  template <int M>
  ECC2K_INLINE void move(Member member, const fast::Packed<M, VectorOps<Machine>>& by) const {
    const Vector moving = load(bundle_->moving);
    ECC2K_UNROLL
    for (int i = 0; i < fast::FieldShape<M>::kLimbs; ++i) store(member, i, load(member, i) ^ (by.limb[i] & moving));
  }

  /// A mask of all ones is -1.
  ECC2K_INLINE void count_move() const { store(bundle_->taken, load(bundle_->taken) - load(bundle_->moving)); }

 private:
  ECC2K_INLINE Vector load(const Bundle::Row& row) const {
    Vector v;
    std::memcpy(&v, row + first_slot_, sizeof v);
    return v;
  }
  ECC2K_INLINE void store(Bundle::Row& row, Vector v) const { std::memcpy(row + first_slot_, &v, sizeof v); }

  Bundle* bundle_;
  std::size_t first_slot_;
};

}  // namespace ecc2k::cpu
