#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/campaign.hpp"

namespace ecc2k {

/// A launch, as a device's own timer saw its walk kernel.
struct LaunchTime {
  std::uint32_t steps;
  double seconds;
};

/// What one launch did. Both lists are in no fixed order.
struct Harvest {
  /// Walks on a distinguished point, or that started at infinity. Campaign::report checks them.
  std::vector<Walk> finished;
  std::vector<Seed> abandoned;
  /// The steps that walks took, up to their limit. Work on idle or frozen slots does not count.
  std::uint64_t iterations = 0;
  std::optional<LaunchTime> time;  ///< Only from an engine that overlaps.
};

/// Owns some walks of one campaign, and advances them. It knows nothing of files or sockets.
/// One thread at a time may use it, and the campaign must outlive it.
class Engine {
 public:
  /// The most steps of one `advance`.
  static constexpr std::uint32_t kLongestLaunch = 1 << 20;

  virtual ~Engine() = default;

  /// The engine and what it runs on, for people.
  virtual std::string description() const = 0;
  /// The walks that it can own. It is fastest when full.
  virtual std::size_t capacity() const = 0;
  /// The walks that it owns.
  virtual std::size_t size() const = 0;
  std::size_t room() const { return capacity() - size(); }

  /// Takes on new walks. Throws std::length_error if they are more than room().
  virtual void start(std::span<const Seed> seeds) = 0;
  /// Takes on walks that any engine saved. Throws likewise.
  virtual void load(std::span<const Walk> walks) = 0;
  /// A copy of the walks that it owns.
  virtual std::vector<Walk> save() const = 0;
  /// The same for one in `stride` of its places, from place `first`. A walk keeps its place until it ends.
  virtual std::vector<Walk> sample(std::uint32_t stride, std::uint32_t first) const = 0;

  /// `launch` times, from 1 to kLongestLaunch: tests each walk's point, and steps on if it is not distinguished.
  /// Gives up the walks that ended.
  virtual Harvest advance(std::uint32_t launch) = 0;

  /// Whether its launches can run while the caller does other work.
  virtual bool overlaps() const { return false; }
  /// If it overlaps, this leaves the launch queued, and waits only for the harvest of the one that was queued before,
  /// if any. Walks that are taken on meanwhile begin with the next launch. Otherwise it is `advance`.
  virtual Harvest advance_ahead(std::uint32_t launch) { return advance(launch); }
  /// The harvest of the queued launch, if any. Until then `save`, `sample` and `advance` throw std::logic_error.
  virtual Harvest drain() { return {}; }

 protected:
  void require_room(std::size_t count) const {
    if (count > room()) throw std::length_error("the engine has no room for so many walks");
  }
  static void require_launch(std::uint32_t launch) {
    if (launch == 0 || launch > kLongestLaunch) throw std::invalid_argument("a launch has 1 to 2^20 steps");
  }
};

}  // namespace ecc2k
