#pragma once

#include <atomic>
#include <future>
#include <memory>
#include <mutex>

#include "host/daemon/outbox.hpp"
#include "host/daemon/sensors.hpp"
#include "host/daemon/work_pool.hpp"
#include "host/engine_choice.hpp"
#include "host/runner.hpp"

namespace ecc2k {

/// All that one device's thread shares with the daemon.
struct Station {
  enum class State { kTesting, kWalking, kWaiting, kPaused, kStalled, kRetrying, kSetAside };

  std::shared_ptr<const Campaign> campaign;
  std::shared_ptr<WorkPool> pool;
  std::shared_ptr<Outbox> outbox;
  EngineChoice choice;
  std::string name;  ///< "GPU 0" or "CPU".
  protocol::Origin origin;
  double launch_seconds;
  Reading limits;
  std::optional<protocol::KnownAnswers> known_answers;

  // From the daemon.
  std::atomic<bool> stopping = false;
  std::atomic<std::uint64_t> snapshots_asked = 0;

  // From the device's thread. The daemon may turn any state into kStalled.
  std::atomic<State> state = State::kTesting;
  std::atomic<std::uint64_t> heartbeats = 0;
  std::atomic<std::uint64_t> snapshots_given = 0;
  std::atomic<std::uint64_t> iterations = 0;
  std::atomic<std::uint64_t> points = 0;
  std::atomic<std::size_t> capacity = 0;

  std::mutex mutex;  ///< For the rest.
  std::optional<WorkPool::Account> account;
  Reading reading;
  std::exception_ptr failure;  ///< The last.

  /// Gives the device's work back to the pool, as of its last snapshot or from its seeds. A shift that is still running
  /// then fails.
  void close_account(bool restart = false);
};

/// The seconds between a campaign's audits, and between its batches. Short walks mean a small campaign, whose end
/// should not wait.
inline double report_seconds(const Campaign& campaign) { return campaign.mean_walk_length() < 1e6 ? 0.25 : 5; }

/// One engine's life, from its self-test to a stop or its first fault.
///
/// Its work goes in *rounds*, each of which ends with an audit. A round's reports go to the outbox, and its snapshot to
/// the pool, only when that audit has passed, so nothing comes of a device that has begun to go wrong at every step.
class Shift {
 public:
  /// Both throw if the device fails. The station's account is left open.
  explicit Shift(Station& station);
  void run();

 private:
  void borrow();
  void keep(const std::vector<Report>& reports);
  void end_round(bool with_snapshot);
  void show(Station::State state, const Reading& reading);

  Station& station_;
  const Campaign& campaign_;
  std::unique_ptr<Engine> engine_;
  WorkPool::Account account_;
  Runner runner_;
  SeedQueue seeds_;
  std::vector<Report> reports_;
  std::uint64_t iterations_ = 0;  ///< Those of the runner's that the station has been given.
  Stopwatch round_;
  std::size_t loans_ = 0;  ///< On the account, once the snapshot being checked has settled.
  bool holds_work_ = false;
  std::uint64_t snapshots_taken_ = 0;
  std::future<void> checking_;  ///< The round before. Last, so that it ends first.
};

}  // namespace ecc2k
