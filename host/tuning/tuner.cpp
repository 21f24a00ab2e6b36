#include "host/tuning/tuner.hpp"

#include <algorithm>

#include "common/log.hpp"
#include "common/text.hpp"
#include "host/daemon/background.hpp"

namespace ecc2k::tuning {
namespace {

std::vector<EngineChoice> untried(std::span<const EngineChoice> candidates, const Result& result) {
  std::vector<EngineChoice> missing;
  std::ranges::copy_if(candidates, std::back_inserter(missing),
                       [&](const EngineChoice& choice) { return result.find(choice) == nullptr; });
  return missing;
}

/// Until all have been tried, the first that is not known to fail decides the engine.
EngineChoice pick(std::span<const EngineChoice> candidates, const Result& result) {
  std::vector<EngineChoice> rivals;
  std::ranges::copy_if(candidates, std::back_inserter(rivals),
                       [&](const EngineChoice& choice) { return result.objection_to(choice) == nullptr; });
  if (rivals.empty()) return candidates.front();
  if (!untried(rivals, result).empty()) {
    std::erase_if(rivals,
                  [engine = rivals.front().name()](const EngineChoice& other) { return other.name() != engine; });
  }
  return result.best_of(rivals).value_or(rivals.front());
}

Trial verdict_on(const EngineChoice& choice, std::future<std::optional<double>>& rate) {
  const Candidate candidate = Candidate::of(choice);
  try {
    return {candidate, Verdict::kPassed, rate.get()};
  } catch (const Error& error) {
    return {
        candidate, error.code() == ExitCode::kCheckFailed ? Verdict::kWrong : Verdict::kCannotRun, {}, error.what()};
  } catch (const std::exception& error) {
    return {candidate, Verdict::kCannotRun, {}, error.what()};
  }
}

}  // namespace

std::string device_name(const EngineChoice& choice) {
  return choice.gpu() ? std::format("GPU {}", choice.gpu()->device.index) : "CPU";
}

EngineChoice Tuner::choose(std::span<const EngineChoice> candidates, bool may_tune) {
  const Hardware hardware = Hardware::of(candidates.front());
  Result result = known(hardware);
  if (may_tune && candidates.size() > 1 && !untried(candidates, result).empty()) {
    result = tune_briefly(candidates, hardware);
  }
  EngineChoice choice = pick(candidates, result);
  if (const Trial* failure = result.objection_to(choice)) {
    log::warn("{} has no other engine for this job, though {} failed its tuning: {}", device_name(choice),
              failure->candidate.label(), failure->problem);
  } else if (const Trial* trial = result.find(choice)) {
    log::info("{} takes {}, as tuned{}", device_name(choice), trial->candidate.label(),
              hardware.emulated ? " on the emulator" : "");
  }
  return choice;
}

std::optional<EngineChoice> Tuner::stored_winner(std::span<const EngineChoice> candidates) {
  const Result& result = known(Hardware::of(candidates.front()));
  return untried(candidates, result).empty() ? result.best_of(candidates) : std::nullopt;
}

std::optional<Tuner::Outcome> Tuner::tune(std::span<const EngineChoice> candidates, double seconds) {
  const Hardware hardware = Hardware::of(candidates.front());
  const Descriptor turn = wait_for_turn(hardware);
  const auto trials = try_each(candidates, seconds);
  if (!trials) return std::nullopt;
  Outcome outcome{.result = {.hardware = hardware, .trials = *trials}};
  // A card that is broken or full says nothing about its kind. One engine's wrong walks do, while another is left.
  Result merged = cache().load(hardware, Cache::Complaints::kDropped);
  merged.merge(*trials);
  if (std::ranges::none_of(merged.trials, &Trial::passed) ||
      std::ranges::count(*trials, Verdict::kCannotRun, &Trial::verdict) == std::ssize(*trials)) {
    outcome.why_unsaved = "no candidate passed";
    return outcome;
  }
  known_.erase(hardware);
  try {
    outcome.file = cache().save(hardware, *trials);
  } catch (const Error& error) {
    outcome.why_unsaved = error.what();
  }
  return outcome;
}

std::optional<Result> Tuner::check(std::span<const EngineChoice> candidates) const {
  const Hardware hardware = Hardware::of(candidates.front());
  const Descriptor turn = wait_for_turn(hardware);
  auto trials = try_each(candidates, 0);
  if (!trials) return std::nullopt;
  for (Trial& trial : *trials) trial.iterations_per_second.reset();
  return Result{.hardware = hardware, .trials = *trials};
}

Result& Tuner::known(const Hardware& hardware) {
  if (!known_.contains(hardware)) known_.emplace(hardware, cache().load(hardware));
  return known_.at(hardware);
}

Descriptor Tuner::wait_for_turn(const Hardware& hardware) const {
  std::optional<Descriptor> lock = cache().try_lock(hardware);
  if (!lock) log::info("Waiting for another process, which is tuning the {}", hardware.name);
  for (const Stopwatch watch; !lock && watch.seconds() < options.patience_seconds && !options.should_stop();) {
    sleep_for_seconds(10 * kPollSeconds);
    lock = cache().try_lock(hardware);
  }
  return lock ? std::move(*lock) : Descriptor();
}

std::optional<std::vector<Trial>> Tuner::try_each(std::span<const EngineChoice> candidates, double seconds) const {
  std::vector<Trial> trials;
  bool hung = false;
  for (const EngineChoice& choice : candidates) {
    if (options.should_stop()) return std::nullopt;
    if (hung) {
      trials.push_back({Candidate::of(choice), Verdict::kCannotRun, {}, "an earlier candidate has hung the device"});
      continue;
    }
    // The batch is the user's to choose, and the result must not depend on who asked first.
    const EngineChoice timed =
        choice.gpu() ? EngineChoice::on_gpu({choice.gpu()->device, choice.gpu()->engine, {}, choice.gpu()->max_warps})
                     : choice;
    const auto abandoned = std::make_shared<std::atomic<bool>>(false);
    std::packaged_task<std::optional<double>()> task([measure = options.measure, timed, seconds, abandoned] {
      return measure(timed, seconds, [abandoned] { return abandoned->load(); });
    });
    std::future<std::optional<double>> rate = task.get_future();
    const Background measuring(std::move(task));
    const double limit = seconds + options.patience_seconds;
    for (const Stopwatch watch; !hung && !measuring.ended(kPollSeconds); hung = watch.seconds() > limit) {
      if (!options.should_stop()) continue;
      *abandoned = true;
      return std::nullopt;
    }
    *abandoned = hung;
    trials.push_back(
        hung ? Trial{Candidate::of(choice), Verdict::kCannotRun, {}, "it did not answer for " + format_duration(limit)}
             : verdict_on(choice, rate));
  }
  return trials;
}

Result Tuner::tune_briefly(std::span<const EngineChoice> candidates, const Hardware& hardware) {
  const Descriptor turn = wait_for_turn(hardware);
  Result& result = known(hardware);
  // Whoever had the turn before may have done the work.
  result.merge(cache().load(hardware, Cache::Complaints::kDropped).trials);
  const std::vector<EngineChoice> missing = untried(candidates, result);
  if (missing.empty() || options.should_stop()) return result;

  const std::string device = device_name(candidates.front());
  log::info("Tuning {} ({}) briefly, on {} candidates; `ecc2k tune` takes more care", device, hardware.name,
            missing.size());
  const auto trials = try_each(missing, kBriefSeconds);
  if (!trials) return result;

  // A failure may be this card's alone, or this moment's. Kept, it would hold back every such card for good.
  if (!std::ranges::all_of(*trials, &Trial::passed)) {
    for (const Trial& trial : *trials) {
      if (!trial.passed()) log::warn("{} leaves out {}: {}", device, trial.candidate.label(), trial.problem);
    }
    Result own = result;
    own.merge(*trials);
    return own;
  }
  result.merge(*trials);
  try {
    log::info("Saved the tuning in {}", cache().save(hardware, *trials).string());
  } catch (const Error& error) {
    log::warn("The next start will tune again, unless --cache-dir names a better place: {}", error.what());
  }
  return result;
}

}  // namespace ecc2k::tuning
