#include "host/bench/result.hpp"

#include <nlohmann/json.hpp>

#include "common/instance_file.hpp"
#include "common/statistics.hpp"
#include "common/text.hpp"

namespace ecc2k::bench {
namespace {

using Hardware = Result::Hardware;

constexpr double kSecondsInAYear = 365.25 * 86400;

/// A rate in another field says nothing about the challenge.
std::optional<double> challenge_years(const Campaign& campaign, const Result& result) {
  const Instance challenge = load_instance("ecc2k-130");
  if (campaign.instance().m() != challenge.m() || result.hardware == Hardware::kEmulator) return std::nullopt;
  if (result.rate.totals.iterations == 0) return std::nullopt;
  return expected_iterations(challenge) / result.rate.per_second() / kSecondsInAYear;
}

double walking_share(const Rate& rate) { return rate.totals.walk_seconds / rate.seconds; }
double core_share(const Rate& rate) { return rate.processor_seconds / rate.seconds; }

double baseline_ratio(const Rate& rate, const NtlBaseline& baseline) {
  return static_cast<double>(rate.totals.iterations) / rate.processor_seconds / baseline.iterations_per_second;
}

struct Cycles {
  double core_hertz;
  double per_iteration;
};

/// Processor time leaves out what other processes took, and adds up all threads.
std::optional<Cycles> count_cycles(const Result& result) {
  const Rate& rate = result.rate;
  if (result.hardware != Hardware::kCpu || !rate.core_hertz || rate.totals.iterations == 0) return std::nullopt;
  return Cycles{*rate.core_hertz,
                *rate.core_hertz * rate.processor_seconds / static_cast<double>(rate.totals.iterations)};
}

std::string describe_yield(const Yield& yield) {
  return std::format(
      "{} points at cutoff {}, where {:.1f} were expected: {}", yield.points, yield.cutoff, yield.expected_points,
      yield.conclusive() ? std::format("passed, with a tolerance of {:.1f}%", 100 * yield.tolerance)
                         : "too small a sample to check the rate; try more --seconds or a larger instance");
}

}  // namespace

std::string to_text(const Campaign& campaign, const Result& result) {
  const Rate& rate = result.rate;
  const bool emulated = result.hardware == Hardware::kEmulator;
  std::string text = std::format("{} iterations/s: {}\n", format_count(rate.per_second()), rate.description);
  text += emulated ? "This is the emulator, so that rate is no measure of a GPU's speed\n"
                   : std::format("At this rate {} is expected to take {}\n", campaign.instance().name,
                                 format_duration(expected_iterations(campaign.instance()) / rate.per_second()));
  const auto add = [&](std::string_view name, const std::string& line) {
    text += std::format("{:<11}{}\n", name, line);
  };

  if (!emulated) {
    add("Median", std::format("{}, of {} samples from {} to {}", format_count(rate.median()), rate.samples.size(),
                              format_count(rate.samples.front()), format_count(rate.samples.back())));
  }
  add("Yield", describe_yield(rate.yield));
  if (const auto cycles = count_cycles(result)) {
    add("Cycles", std::format("{:.1f} an iteration, at a measured clock of {:.2f} GHz", cycles->per_iteration,
                              cycles->core_hertz / 1e9));
  }
  if (const auto& limit = result.limit) {
    add("Limit", std::format("{:.1f}% of the {} of {}", 100 * rate.per_second() / limit->iterations_per_second,
                             format_count(limit->iterations_per_second), limit->bound_by));
  }
  if (const auto& baseline = result.baseline) {
    add("Baseline",
        std::format("{:.1f} times, core for core, the {} of a batched walk on {}", baseline_ratio(rate, *baseline),
                    format_count(baseline->iterations_per_second), baseline->description));
  }
  if (result.hardware == Hardware::kGpu) {
    add("Overlap", std::format("the GPU walked {:.2f}% of the time, and the host took {:.1f}% of a core",
                               100 * walking_share(rate), 100 * core_share(rate)));
  }
  if (const auto years = challenge_years(campaign, result)) {
    add("ECC2K-130", result.hardware == Hardware::kGpu ? std::format("{:.2f} GPU-years", *years)
                                                       : std::format("{:.0f} years of these threads", *years));
  }
  return text;
}

std::string to_json(const Campaign& campaign, const Result& result) {
  using Document = nlohmann::ordered_json;
  const Rate& rate = result.rate;
  const bool gpu = result.hardware == Hardware::kGpu;
  const std::optional<double> years = challenge_years(campaign, result);
  Document document = {{"instance", campaign.instance().name},
                       {"cutoff", campaign.cutoff()},
                       {"engine", result.engine},
                       {"description", rate.description},
                       {"walks", rate.walks},
                       {"fill_seconds", rate.fill_seconds},
                       {"seconds", rate.seconds},
                       {"iterations", rate.totals.iterations},
                       {"points", rate.totals.points},
                       {"iterations_per_second", rate.per_second()},
                       {"emulated", result.hardware == Hardware::kEmulator},
                       {"spread", nullptr},
                       {"yield",
                        {{"cutoff", rate.yield.cutoff},
                         {"iterations", rate.yield.iterations},
                         {"points", rate.yield.points},
                         {"expected_points", rate.yield.expected_points},
                         {"tolerance", rate.yield.tolerance},
                         {"conclusive", rate.yield.conclusive()}}},
                       {"cycles", nullptr},
                       {"limit", nullptr},
                       {"baseline", nullptr},
                       {"gpu_walking_share", gpu ? Document(walking_share(rate)) : Document()},
                       {"host_core_share", gpu ? Document(core_share(rate)) : Document()},
                       {"ecc2k130_years", years ? Document(*years) : Document()}};
  if (result.hardware != Hardware::kEmulator) {
    document["spread"] = {{"samples", rate.samples.size()},
                          {"least", rate.samples.front()},
                          {"median", rate.median()},
                          {"greatest", rate.samples.back()}};
  }
  if (const auto cycles = count_cycles(result)) {
    document["cycles"] = {{"per_iteration", cycles->per_iteration}, {"core_hertz", cycles->core_hertz}};
  }
  if (const auto& limit = result.limit) {
    document["limit"] = {{"iterations_per_second", limit->iterations_per_second},
                         {"share", rate.per_second() / limit->iterations_per_second},
                         {"bound_by", limit->bound_by}};
  }
  if (const auto& baseline = result.baseline) {
    document["baseline"] = {{"iterations_per_second", baseline->iterations_per_second},
                            {"ratio", baseline_ratio(rate, *baseline)},
                            {"description", baseline->description}};
  }
  return document.dump(2, ' ', false, Document::error_handler_t::replace) + '\n';
}

}  // namespace ecc2k::bench
