// The boundary between the cpu engine's plain code and its vector code.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/fast/probe.hpp"

namespace ecc2k::cpu {

constexpr int kBundleSlots = 8;
/// Bit planes are made from 64 vectors at a time, so walks come in groups of 64 bundles.
constexpr int kGroupBundles = 64;

/// Eight slots, with each limb of theirs side by side. A vector register holds all eight or an aligned part.
struct alignas(64) Bundle {
  using Row = std::uint64_t[kBundleSlots];

  Row x[3], y[3];
  Row d[3], e[3];  ///< x + x' and y + y', for the point (x', y') to be added.
  Row moving;      ///< All ones if the sum is to replace the point, and zero if the slot is frozen.
  Row taken;       ///< The sums that have replaced it.
};

/// The vector code for one field.
struct Routines {
  /// Sets d, e and `moving` for one step of the walk. `count` is a multiple of kGroupBundles.
  void (*differences)(Bundle* bundles, std::size_t count, std::uint32_t cutoff, fast::NoProbe);
  /// Adds, with one inversion for each lane. No d may be zero. `a` has three limbs. It overwrites e.
  void (*add)(Bundle* bundles, std::size_t count, const std::uint64_t* a, fast::NoProbe);
  /// `add` may leave a multiple of the modulus in x and y, which only these routines understand. This takes it out.
  void (*reduce)(Bundle* bundles, std::size_t count);
  /// `differences` and `add`, with probes. Only fast::kProbedDegree has it, and only on a processor with a time-stamp
  /// counter.
  void (*probed_step)(Bundle* bundles, std::size_t count, std::uint32_t cutoff, const std::uint64_t* a,
                      fast::Operations watched, fast::Tally& tally);
  /// The products of 64 bits by 64 that `add` makes for each slot, apart from the inversion.
  int products_per_iteration;
  /// Makes independent carry-less products for about 0.1 ms, and says how many. Null without a multiplier.
  std::uint64_t (*bare_products)();
};

constexpr int kDegrees[] = {131, 89, 83, 41, 23};

// Each is compiled for its own instruction set, and must not be called without it. m is one of kDegrees.
Routines avx512_routines(int m);
Routines avx2_routines(int m);
Routines pclmul_routines(int m);
Routines portable_routines(int m);

}  // namespace ecc2k::cpu
