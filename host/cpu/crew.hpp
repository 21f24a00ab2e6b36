#pragma once

#include <span>
#include <vector>

#include "common/fast/slots.hpp"
#include "host/cpu/bundle.hpp"
#include "host/cpu/relief.hpp"

namespace ecc2k::cpu {

/// The slots of one thread, numbered from `first_slot`. Its methods are those of fast::Slots.
class Crew {
 public:
  Crew(const fast::SlotSetup& setup, Routines routines, std::uint32_t first_slot, std::size_t groups);

  void start(std::span<const fast::SlotStart> starts);
  void write(const fast::SlotState& state);
  std::vector<fast::SlotState> read(std::uint32_t stride, std::uint32_t first) const;
  /// The steps go through `relief`, unless they are watched.
  std::vector<fast::SlotState> advance(std::uint32_t launch, fast::Operations watched, Relief& relief);

  /// What the probes saw in the last launch.
  const fast::Tally& tally() const { return tally_; }

 private:
  const fast::SlotSetup& setup_;
  Routines routines_;
  std::uint32_t first_slot_;
  std::vector<Bundle> bundles_;
  std::vector<std::uint64_t> steps_;
  std::vector<std::uint32_t> tags_;
  fast::Tally tally_{};
};

}  // namespace ecc2k::cpu
