// The boundary between an engine's bookkeeping (slot_engine.hpp) and the code that walks: a GPU, or vector units.
// Below it there are no seeds and no instance, only numbered slots with points in the optimal polynomial basis.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/fast/unroll.hpp"

namespace ecc2k::fast {

/// Bit i is the coefficient of c^i.
using Limbs = std::array<std::uint64_t, 3>;

struct SlotPoint {
  Limbs x, y;
};

/// A start is the sum of one table entry from each window: sixteen for the bytes of the seed's expansion, and one
/// more with a single entry. See start_table.hpp.
constexpr int kStartWindows = 17;
constexpr int kWindowSize = 256;

struct SlotStart {
  std::uint32_t slot;
  std::array<std::uint8_t, kStartWindows> digits;

  /// FNV-1a of the digits, so any one wrong digit changes it.
  ECC2K_INLINE std::uint32_t tag() const {
    std::uint32_t hash = 0x811c9dc5;
    for (int window = 0; window < kStartWindows; ++window) hash = (hash ^ digits[window]) * 0x01000193;
    return hash;
  }
};

/// Step counts with a meaning of their own. Both exceed every step limit.
constexpr std::uint64_t kIdle = ~std::uint64_t{0};
constexpr std::uint64_t kAtInfinity = kIdle - 1;  ///< The start was the point at infinity.

struct SlotState {
  std::uint32_t slot;
  std::uint32_t taken;  ///< The steps of the last launch, which `steps` includes.
  std::uint64_t steps;
  SlotPoint point;
  /// As it was written, or that of the start which the device was given. A wrong seed or slot leaves a point on the
  /// curve, and shows only here.
  std::uint32_t tag;
};

/// A GPU slot counts the steps of a launch in 24 bits.
constexpr std::uint32_t kLongestLaunch = (1U << 24) - 1;

/// Adds a launch's steps to a slot's count, and says whether its walk has ended. A walk that took fewer steps than
/// the launch had is frozen on a distinguished point. One that is past the limit is abandoned, wherever it stands.
ECC2K_INLINE bool settle(std::uint64_t& steps, std::uint32_t taken, std::uint32_t launch, std::uint64_t max_steps) {
  if (steps >= kAtInfinity) return steps == kAtInfinity;
  steps += taken;
  return taken < launch || steps > max_steps;
}

struct Recorder;

struct SlotSetup {
  int m;
  Limbs a;
  std::uint32_t cutoff;
  std::uint64_t max_steps;
  std::size_t max_walks;  ///< More slots than this would stay idle.
  /// What an idle slot holds at first. One zero denominator spoils every walk that shares its inversion.
  SlotPoint filler;
  std::vector<SlotPoint> start_table;
  std::vector<Limbs> squares;  ///< squares[i] = (c^i)², for i = 0..m.
  Recorder* recorder;          ///< Only for a profile, at kProbedDegree.
  /// On a GPU, a cap on the walk kernel's warps in an SM, below the engine's own.
  std::optional<int> max_warps;
};

/// The launches of a device that works while the host does. Starts and writes take their turn among them.
class LaunchQueue {
 public:
  static constexpr std::size_t kDepth = 2;

  struct Outcome {
    std::vector<SlotState> ended;
    double walk_seconds;
  };

  virtual ~LaunchQueue() = default;

  /// The two halves of Slots::advance. `push` does not wait, and `pop` waits for the oldest launch alone.
  virtual void push(std::uint32_t launch) = 0;
  virtual Outcome pop() = 0;
};

/// Every slot is idle at first, and always holds a point of ⟨P⟩.
class Slots {
 public:
  virtual ~Slots() = default;

  virtual std::string description() const = 0;
  virtual std::size_t size() const = 0;

  /// Puts new walks, with no steps, into idle slots.
  virtual void start(std::span<const SlotStart> starts) = 0;
  /// Puts walks under way into idle slots.
  virtual void write(std::span<const SlotState> states) = 0;
  /// The slots that are not idle, among first, first + stride, and so on. `first` is below `stride`.
  virtual std::vector<SlotState> read(std::uint32_t stride, std::uint32_t first) const = 0;
  /// Runs a launch of 1 to kLongestLaunch steps. Returns the slots whose walks ended, and makes them idle.
  virtual std::vector<SlotState> advance(std::uint32_t launch) = 0;
  /// Null where the host's own threads walk.
  virtual LaunchQueue* launch_queue() { return nullptr; }
};

}  // namespace ecc2k::fast
