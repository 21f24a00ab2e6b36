#include "host/daemon/shift.hpp"

#include <utility>

#include "common/error.hpp"
#include "host/daemon/background.hpp"
#include "host/daemon/known_answers.hpp"
#include "host/self_test.hpp"

namespace ecc2k {
namespace {

using State = Station::State;

std::unique_ptr<Engine> make_engine_for(const Station& station) {
  if (station.known_answers) {
    test_against_server(std::bind_front(&EngineChoice::make, station.choice), *station.campaign,
                        *station.known_answers);
    log::info("{} agrees with the server on {} fresh walks", station.name, station.known_answers->walks.size());
  }
  return make_tested_engine(station.choice, *station.campaign, kAnyNumberOfWalks);
}

}  // namespace

void Station::close_account(bool restart) {
  const std::scoped_lock lock(mutex);
  if (account) pool->close(*std::exchange(account, std::nullopt), restart);
}

Shift::Shift(Station& station)
    : station_(station),
      campaign_(*station.campaign),
      engine_(make_engine_for(station)),
      account_(station.pool->open()),
      runner_(campaign_, *engine_, station.launch_seconds) {
  const std::scoped_lock lock(station.mutex);
  station.account = account_;
  station.capacity = engine_->capacity();
}

void Shift::run() {
  Thermostat thermostat(station_.name, station_.choice.gpu() ? station_.choice.hardware() : "", station_.limits);
  for (bool last = false; !last;) {
    last = station_.stopping;
    const bool resting = last || thermostat.must_rest();
    if (!resting) borrow();
    const bool idle = seeds_.empty() && runner_.idle();
    show(resting && !last ? State::kPaused : idle ? State::kWaiting : State::kWalking, thermostat.reading());

    // An engine that has run empty settles its account, which is how the end of an exported lease is known.
    const bool snapshot = last || (idle && holds_work_) || station_.snapshots_asked > snapshots_taken_;
    if (checking_.valid() && (snapshot || checking_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)) {
      checking_.get();
    }
    const bool due = !checking_.valid() && round_.seconds() >= report_seconds(campaign_);
    if (snapshot || (due && !resting && !idle)) {
      end_round(snapshot);
    } else if (resting || idle) {
      sleep_for_seconds(kPollSeconds);
    } else {
      keep(runner_.step(seeds_));
    }
  }
  checking_.get();
}

void Shift::show(State state, const Reading& reading) {
  const std::scoped_lock lock(station_.mutex);
  if (!station_.account) throw Error(ExitCode::kNoDevice, "it had stalled");
  station_.state = state;
  station_.reading = reading;
  ++station_.heartbeats;
}

void Shift::borrow() {
  const std::shared_ptr<const Work> loan = station_.pool->lend(account_, engine_->room());
  if (!loan) return;
  ++loans_;
  holds_work_ = true;
  engine_->load(loan->walks.unpack());
  seeds_ = loan->seeds;
}

void Shift::keep(const std::vector<Report>& reports) {
  reports_.insert(reports_.end(), reports.begin(), reports.end());
  // Before their audit, as the iterations are: the status sets one against the other.
  station_.points += reports.size();
  station_.iterations += runner_.totals().iterations - iterations_;
  iterations_ = runner_.totals().iterations;
}

// The audit's own launch comes after the snapshot. Walks that end in it are reported in the next round, or by whoever
// resumes the snapshot.
void Shift::end_round(bool with_snapshot) {
  struct Round {
    std::vector<Report> reports;
    Audit audit;
    std::optional<std::vector<Walk>> walks;
    SeedQueue seeds;
    std::size_t loans;
    std::uint64_t number;
  } round{};
  if (with_snapshot) {
    keep(runner_.flush());
    round.number = snapshots_taken_ = station_.snapshots_asked;
    round.walks = engine_->save();
    round.seeds = seeds_;
    round.loans = std::exchange(loans_, 1);
    holds_work_ = !round.walks->empty() || !seeds_.empty();
  }
  keep(runner_.step(seeds_, &round.audit));
  round.reports = std::exchange(reports_, {});
  // An engine that has run empty has nothing to audit, but its last reports need the same assurance.
  if (round.audit.before.empty() && !round.reports.empty()) self_test(station_.choice, campaign_);
  round_.restart();

  checking_ = std::async(std::launch::async, [this, round = std::move(round)]() mutable {
    round.audit.check(campaign_);
    std::optional<Work> snapshot;
    if (round.walks) {
      snapshot.emplace(round.seeds, WalkList(campaign_.instance().m(), *std::exchange(round.walks, std::nullopt)));
      if (!snapshot->walks.belongs_to(campaign_)) throw Error(ExitCode::kCheckFailed, "walks have left the curve");
    }
    station_.outbox->post(station_.origin, round.reports);
    if (!snapshot) return;
    station_.pool->settle(account_, round.loans, std::move(*snapshot));
    station_.snapshots_given = round.number;
  });
}

}  // namespace ecc2k
