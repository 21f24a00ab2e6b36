// The boundary of the module that walks on NTL. The client loads it at run time, and so does not depend on NTL.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/bits.hpp"

namespace ecc2k::bench {

struct NtlPoint {
  Element x, y;
};

struct NtlSetup {
  Element modulus;
  Element a;
  std::vector<NormalElement> normal_powers;  ///< z^i, for i below m.
  std::vector<NtlPoint> points;              ///< Of ⟨P⟩.
};

/// Walks that share one inversion a step. They go on through distinguished points, so they never pay for a start.
class NtlWalks {
 public:
  virtual ~NtlWalks() = default;

  virtual void step() = 0;
  virtual NtlPoint point(std::size_t walk) const = 0;
};

struct NtlModule {
  const char* description;
  std::unique_ptr<NtlWalks> (*make_walks)(const NtlSetup& setup);
};

}  // namespace ecc2k::bench

extern "C" const ecc2k::bench::NtlModule kEcc2kNtlModule;
