#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "common/log.hpp"
#include "common/text.hpp"
#include "host/commands/commands.hpp"
#include "host/tuning/tuner.hpp"

namespace ecc2k {
namespace {

using tuning::Trial;

struct TunedDevice {
  std::vector<EngineChoice> candidates;
  tuning::Tuner::Outcome outcome;
  std::optional<int> same_as;  ///< The card of its kind whose result stands for it.

  const std::vector<Trial>& trials() const { return outcome.result.trials; }
  bool sound() const { return std::ranges::all_of(trials(), &Trial::passed); }
  auto passes() const { return std::ranges::count_if(trials(), &Trial::passed); }
  bool is_twin_of(const EngineChoice& choice) const { return outcome.result.hardware == tuning::Hardware::of(choice); }
  std::optional<int> index() const {
    const auto& gpu = candidates.front().gpu();
    return gpu ? std::optional(gpu->device.index) : std::nullopt;
  }
  std::optional<tuning::Candidate> winner() const {
    if (same_as && !outcome.file) return std::nullopt;
    const std::optional<EngineChoice> best = outcome.result.best_of(candidates);
    return best ? std::optional(tuning::Candidate::of(*best)) : std::nullopt;
  }
};

std::optional<TunedDevice> check_twin(const tuning::Tuner& tuner, const std::vector<EngineChoice>& candidates,
                                      const TunedDevice& twin) {
  log::info("Checking {}, which is like GPU {}", tuning::device_name(candidates.front()), twin.index().value());
  const auto result = tuner.check(candidates);
  if (!result) return std::nullopt;
  TunedDevice device{candidates, {.result = *result}, twin.index()};
  if (device.sound() && twin.sound() && device.passes() <= twin.passes()) device.outcome = twin.outcome;
  return device;
}

/// A failure may be one card's own. So the card that passes most speaks for its kind, and its twins are only checked.
std::optional<TunedDevice> tune_device(tuning::Tuner& tuner, const std::vector<EngineChoice>& candidates,
                                       double seconds, std::span<TunedDevice> earlier) {
  for (const TunedDevice& twin : earlier) {
    if (!twin.is_twin_of(candidates.front()) || twin.same_as || twin.passes() == 0) continue;
    auto checked = check_twin(tuner, candidates, twin);
    if (!checked || checked->passes() <= twin.passes()) return checked;
  }
  const tuning::Hardware hardware = tuning::Hardware::of(candidates.front());
  log::info("Tuning {} ({}) on {} candidates{}", tuning::device_name(candidates.front()), hardware.name,
            candidates.size(), hardware.emulated ? "" : ", for " + format_duration(seconds) + " each");
  const auto outcome = tuner.tune(candidates, seconds);
  if (!outcome) return std::nullopt;
  TunedDevice device{candidates, *outcome};
  for (TunedDevice& twin : earlier) {
    if (!outcome->file || !twin.is_twin_of(candidates.front())) continue;
    twin.same_as = device.index();
    twin.outcome.file.reset();
  }
  return device;
}

std::string remark_on(const Trial& trial, const TunedDevice& device) {
  if (!trial.passed()) return ": " + trial.problem;
  if (trial.candidate == device.winner()) return ", and wins";
  const auto choice = std::ranges::find(device.candidates, trial.candidate, tuning::Candidate::of);
  return device.outcome.result.objection_to(*choice) != nullptr ? ", but its engine is ruled out" : "";
}

std::string tuning_table(const TunedDevice& device) {
  const tuning::Hardware& hardware = device.outcome.result.hardware;
  std::string text = std::format("{}: {}", tuning::device_name(device.candidates.front()), hardware.name);
  if (device.index()) text += std::format(", {}, {} SMs", hardware.arch, hardware.multiprocessors);
  if (device.same_as && device.sound()) {
    return text + std::format("\n  Passed, and takes the result of GPU {}\n", *device.same_as);
  }
  if (hardware.emulated) text += "; emulated, so checked but not timed";

  text += std::format("\n  {:<28}{:>12}  verdict\n", "candidate", "iterations/s");
  for (const Trial& trial : device.trials()) {
    text += std::format("  {:<28}{:>12}  {}{}\n", trial.candidate.label(),
                        trial.iterations_per_second ? format_count(*trial.iterations_per_second) : "-",
                        name_of(trial.verdict), remark_on(trial, device));
  }
  if (device.outcome.file) text += std::format("  Saved in {}\n", device.outcome.file->string());
  if (device.same_as) text += std::format("  Not saved: cards of this kind follow GPU {}\n", *device.same_as);
  return text;
}

nlohmann::ordered_json tuning_json(const TunedDevice& device) {
  using Json = nlohmann::ordered_json;
  const auto or_null = [](const auto& value) { return value ? Json(*value) : Json(); };
  return {{"index", or_null(device.index())},
          {"hardware", device.outcome.result.hardware},
          {"same_as", or_null(device.same_as)},
          {"winner", or_null(device.winner())},
          {"candidates", device.trials()},
          {"file", device.outcome.file ? Json(device.outcome.file->string()) : Json()}};
}

/// Throws the gravest thing that went wrong.
void require_tuned(std::span<const TunedDevice> devices) {
  const auto name = [](const TunedDevice& device) { return tuning::device_name(device.candidates.front()); };
  for (const TunedDevice& device : devices) {
    const auto wrong = std::ranges::find(device.trials(), tuning::Verdict::kWrong, &Trial::verdict);
    if (wrong == device.trials().end()) continue;
    throw Error(ExitCode::kCheckFailed, std::format("{} walks wrongly as {}; the device or this build is faulty",
                                                    name(device), wrong->candidate.label()));
  }
  for (const TunedDevice& device : devices) {
    if (device.passes() > 0) continue;
    throw Error(ExitCode::kNoDevice,
                std::format("{} can run no candidate: {}", name(device), device.trials().front().problem));
  }
  for (const TunedDevice& device : devices) {
    if (device.outcome.file || device.same_as) continue;
    throw Error(ExitCode::kBadState, std::format("the result is not saved: {}; name another place with --cache-dir",
                                                 device.outcome.why_unsaved));
  }
}

}  // namespace

ExitCode tune_command(const TuneOptions& options) {
  catch_stop_signals();
  std::vector<TunedDevice> devices;
  // At the end, since a later card can replace what an earlier one has saved.
  const auto print_tables = [&] {
    for (const TunedDevice& device : devices) std::cout << tuning_table(device) << std::flush;
  };
  for (const std::vector<EngineChoice>& candidates : candidates_by_device(options.engine)) {
    const auto device = tune_device(*options.engine.tuner, candidates, options.seconds, devices);
    if (!device) {
      if (!options.json) print_tables();
      log::info("Stopped; {} keeps any earlier tuning", tuning::device_name(candidates.front()));
      return ExitCode::kStopped;
    }
    devices.push_back(*device);
  }
  if (options.json) {
    nlohmann::ordered_json document = {{"version", tuning::Result::kVersion}};
    for (const TunedDevice& device : devices) document["devices"].push_back(tuning_json(device));
    std::cout << document.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) << '\n' << std::flush;
  } else {
    print_tables();
  }
  require_tuned(devices);
  return ExitCode::kDone;
}

}  // namespace ecc2k
