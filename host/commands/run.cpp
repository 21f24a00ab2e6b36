#include <iostream>

#include "common/signals.hpp"
#include "common/statistics.hpp"
#include "host/commands/node_commands.hpp"
#include "host/daemon/backoff.hpp"
#include "host/daemon/node.hpp"
#include "host/tuning/tuner.hpp"

namespace ecc2k {
namespace {

using Condition = std::function<bool()>;
using protocol::CampaignOffer;

/// How long a client that knows its campaign waits for a silent server, before it walks without it.
constexpr double kPatienceSeconds = 3;

struct Welcome {
  CampaignOffer offer;
  std::optional<protocol::KnownAnswers> known_answers;
};

Welcome fetch_welcome(Connection& connection) {
  Welcome welcome{connection.campaign()};
  if (!welcome.offer.k) welcome.known_answers = connection.known_answers();
  if (welcome.known_answers && welcome.known_answers->fingerprint != welcome.offer.campaign.fingerprint()) {
    throw Outage("the server's known answers are for another campaign than it offers");
  }
  return welcome;
}

/// Nothing if `give_up` holds first. Throws as Connection does.
std::optional<Welcome> ask_to_join(const ServerOptions& server, const Condition& give_up) {
  std::packaged_task<Welcome()> ask([connection = server.connect()] { return fetch_welcome(*connection); });
  std::future<Welcome> welcome = ask.get_future();
  const Background asking(std::move(ask));
  while (!asking.ended(kPollSeconds)) {
    if (give_up()) return std::nullopt;
  }
  return welcome.get();
}

/// Nodes often start before their server, or while it is away. A client that has been there before begins without it,
/// and another keeps asking. Nothing if told to stop.
std::optional<Welcome> join(const RunOptions& options, const std::optional<Campaign>& known,
                            const Condition& should_stop) {
  for (Backoff backoff; !should_stop();) {
    double pause = backoff.next_seconds();
    try {
      const Stopwatch watch;
      const auto give_up = [&] { return should_stop() || (known && watch.seconds() > kPatienceSeconds); };
      if (auto welcome = ask_to_join(options.server, give_up)) return welcome;
    } catch (const Misfit& misfit) {
      // A client that has been there before rides out a proxy's bad day, but not a certificate that it cannot trust.
      if (!known || misfit.code() == ExitCode::kRefused) throw Error(misfit.code(), misfit.what());
    } catch (const Outage& outage) {
      if (!known) log::warn("Waiting for the server: {}", outage.what());
      if (const auto* throttled = dynamic_cast<const Throttled*>(&outage)) pause += throttled->seconds();
    }
    if (known && !should_stop()) return Welcome{{*known}};
    for (const Stopwatch watch; watch.seconds() < pause && !should_stop();) sleep_for_seconds(kPollSeconds);
  }
  return std::nullopt;
}

ExitCode announce(const Campaign& campaign, const Integer& k) {
  if (!campaign.instance().is_logarithm(k)) {
    throw Error(ExitCode::kCheckFailed, std::format("the server says that k = {}, but [k]P is not Q", to_hex(k)));
  }
  log::info("The campaign is solved");
  std::cout << "k = " << to_hex(k) << '\n';
  return ExitCode::kDone;
}

}  // namespace

ExitCode run_command(const RunOptions& options) {
  catch_stop_signals();
  const Stopwatch clock;
  const Condition should_stop = [clock, limit = options.max_seconds] {
    return stop_requested() || (limit && clock.seconds() >= *limit);
  };
  if (options.engine.tuner) options.engine.tuner->options.should_stop = should_stop;

  // What can be refused without the server is refused before waiting for it.
  const bool online = !options.lease;
  if (online) options.server.connect();
  if (!online && !options.server.url.empty())
    log::info("With --lease the server is left alone, and reports stay in the spool");
  const std::optional<ExportedLease> lease = options.lease ? std::optional(read_lease(*options.lease)) : std::nullopt;
  const Node node(options.engine, options.devices);
  std::optional<StateDirectory> directory;
  if (options.state_directory) directory.emplace(*options.state_directory);

  const std::optional<Campaign> known =
      lease ? CampaignOffer::decode(lease->campaign).campaign
            : StateDirectory::remembered_campaign(options.state_directory, options.server.url);
  const std::optional<Welcome> welcome = online ? join(options, known, should_stop) : Welcome{{*known}};
  if (!welcome) return ExitCode::kStopped;
  const auto& [campaign, k] = welcome->offer;
  DaemonSettings settings = options.daemon;
  settings.known_answers = welcome->known_answers;
  const std::vector<EngineChoice> devices =
      node.choices(campaign.instance().m(), k ? 0 : expected_iterations(campaign.instance()));
  if (!directory) directory.emplace(StateDirectory::by_default(campaign));

  for (;;) {
    Checkpoint start = directory->open(campaign, online ? options.server.url : "");
    if (k) return announce(campaign, *k);
    if (should_stop()) return ExitCode::kStopped;
    if (lease) {
      directory->ledger()->import(*lease);
      directory->ledger()->complete(start);
    }
    Daemon daemon(campaign, devices, settings, *directory, std::move(start),
                  online ? options.server.connect() : nullptr);
    switch (daemon.run(should_stop)) {
      case Daemon::End::kStopped:
        return ExitCode::kStopped;
      case Daemon::End::kSolved:
        return announce(campaign, daemon.k());
      case Daemon::End::kOutOfSeeds:
        log::info("The lease has been walked to its end. Deliver its reports with `ecc2k upload {}`",
                  directory->path().string());
        return ExitCode::kDone;
      case Daemon::End::kSuperseded:
        log::warn(
            "{} is a copy, a clone or an old backup, and its work has gone on elsewhere. It gets seeds of its own",
            directory->path().string());
        directory->give_up_work();
    }
  }
}

}  // namespace ecc2k
