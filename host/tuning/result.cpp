#include "host/tuning/result.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <fstream>
#include <nlohmann/json.hpp>

#include "common/text.hpp"

namespace ecc2k::tuning {
namespace {

constexpr std::array<std::string_view, 3> kVerdictNames = {"passed", "wrong", "cannot run"};

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (line.starts_with("model name")) return std::string(trim(std::string_view(line).substr(line.find(':') + 1)));
  }
  return "unknown processor";
}

Trial decode_trial(const nlohmann::json& json) {
  const auto verdict = std::ranges::find(kVerdictNames, json.at("verdict").get<std::string>());
  if (verdict == kVerdictNames.end()) throw FormatError("it has an unknown verdict");
  Trial trial{.candidate = {json.at("engine"), json.value("warps", 0), json.value("instruction_set", "")},
              .verdict = static_cast<Verdict>(verdict - kVerdictNames.begin()),
              .problem = json.value("problem", "")};
  if (const nlohmann::json& rate = json.at("iterations_per_second"); !rate.is_null()) {
    trial.iterations_per_second = rate.get<double>();
    if (*trial.iterations_per_second < 0) throw FormatError("it has a negative rate");
  }
  return trial;
}

}  // namespace

Hardware Hardware::of(const EngineChoice& choice) {
  if (!choice.gpu()) return {processor_name(), "cpu"};
  const kernels::Device& device = choice.gpu()->device;
  return {device.name, std::format("sm_{}", device.architecture), device.multiprocessors, device.driver,
          device.emulated()};
}

Candidate Candidate::of(const EngineChoice& choice) {
  if (choice.gpu()) return {choice.name(), choice.gpu()->max_warps.value()};
  return {choice.name(), 0, std::string(choice.instruction_set()->name)};
}

std::string Candidate::label() const {
  return warps > 0 ? std::format("{} with {} warps", engine, warps)
                   : std::format("{} with {}", engine, instruction_set);
}

std::string_view name_of(Verdict verdict) { return kVerdictNames.at(static_cast<std::size_t>(verdict)); }

const Trial* Result::find(const EngineChoice& choice) const {
  const auto trial = std::ranges::find(trials, Candidate::of(choice), &Trial::candidate);
  return trial != trials.end() ? &*trial : nullptr;
}

void Result::merge(std::span<const Trial> newer) {
  for (const Trial& trial : newer) {
    std::erase_if(trials, [&](const Trial& older) { return older.candidate == trial.candidate; });
    trials.push_back(trial);
  }
}

const Trial* Result::objection_to(const EngineChoice& choice) const {
  const Candidate own = Candidate::of(choice);
  const auto found = std::ranges::find_if(trials, [&](const Trial& trial) {
    const bool same_code =
        trial.candidate.engine == own.engine && trial.candidate.instruction_set == own.instruction_set;
    return trial.verdict == Verdict::kWrong ? same_code : !trial.passed() && trial.candidate == own;
  });
  return found != trials.end() ? &*found : nullptr;
}

std::optional<EngineChoice> Result::best_of(std::span<const EngineChoice> choices) const {
  std::vector<std::pair<const EngineChoice*, double>> passed;
  double fastest = 0;
  for (const EngineChoice& choice : choices) {
    const Trial* trial = find(choice);
    if (trial == nullptr || objection_to(choice) != nullptr) continue;
    passed.emplace_back(&choice, trial->iterations_per_second.value_or(0));
    fastest = std::max(fastest, passed.back().second);
  }
  for (const auto& [choice, rate] : passed) {
    if (rate >= (1 - kTie) * fastest) return *choice;
  }
  return std::nullopt;
}

std::string Result::encode() const {
  const nlohmann::ordered_json json = {
      {"version", kVersion}, {"build", build}, {"hardware", hardware}, {"candidates", trials}};
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

Result Result::decode(std::string_view text) {
  try {
    const nlohmann::json json = nlohmann::json::parse(text);
    const auto version = json.at("version").get<std::int64_t>();
    if (version > kVersion) throw NewerFormat(std::format("it has version {}, from a newer release", version));
    if (version < 1 || !json.at("candidates").is_array()) throw FormatError("it is damaged");
    const nlohmann::json& facts = json.at("hardware");
    Result result{.build = json.at("build"),
                  .hardware = {facts.at("name"), facts.at("arch"), facts.at("multiprocessors"), facts.at("driver"),
                               facts.at("emulated")}};
    for (const nlohmann::json& trial : json.at("candidates")) result.trials.push_back(decode_trial(trial));
    return result;
  } catch (const nlohmann::json::exception&) {
    throw FormatError("it is damaged");
  }
}

void to_json(nlohmann::ordered_json& json, const Hardware& hardware) {
  json = {{"name", hardware.name},
          {"arch", hardware.arch},
          {"multiprocessors", hardware.multiprocessors},
          {"driver", hardware.driver},
          {"emulated", hardware.emulated}};
}

void to_json(nlohmann::ordered_json& json, const Candidate& candidate) {
  json = {{"engine", candidate.engine}};
  if (candidate.warps > 0) json["warps"] = candidate.warps;
  if (!candidate.instruction_set.empty()) json["instruction_set"] = candidate.instruction_set;
}

void to_json(nlohmann::ordered_json& json, const Trial& trial) {
  json = trial.candidate;
  json["verdict"] = name_of(trial.verdict);
  json["iterations_per_second"] = nullptr;
  if (trial.iterations_per_second) json["iterations_per_second"] = *trial.iterations_per_second;
  if (!trial.passed()) json["problem"] = trial.problem;
}

}  // namespace ecc2k::tuning
