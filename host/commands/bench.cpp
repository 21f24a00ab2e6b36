#include <algorithm>
#include <iostream>

#include "common/instance_file.hpp"
#include "common/text.hpp"
#include "host/bench/result.hpp"
#include "host/commands/commands.hpp"
#include "host/cpu/cpu_slots.hpp"

namespace ecc2k {
namespace {

// The times of what the cpu engine is compared with, as shares of its own.
constexpr double kLimitShare = 0.05;
constexpr double kBaselineShare = 0.1;

}  // namespace

ExitCode bench_command(const BenchOptions& options) {
  using Hardware = bench::Result::Hardware;
  const Campaign campaign(load_instance(options.instance), options.cutoff);
  const int m = campaign.instance().m();
  const EngineChoice choice = EngineChoice::from(options.engine, m);

  bench::Result result{.engine = choice.name(),
                       .hardware = Hardware::kCpu,
                       .rate = bench::measure_rate(campaign, make_tested_engine(choice, campaign, kAnyNumberOfWalks),
                                                   std::bind_front(&EngineChoice::make, choice), options.seconds)};
  if (const auto& gpu = choice.gpu()) {
    result.hardware = gpu->device.emulated() ? Hardware::kEmulator : Hardware::kGpu;
    result.limit = bench::measure_limit(*gpu, m);
  } else if (choice.name() == "cpu") {
    // Streams that took turns on a core would each claim all of it.
    const int streams = std::min(options.engine.threads.value_or(cpu::available_threads()), cpu::available_threads());
    result.limit = bench::measure_limit(*choice.instruction_set(), streams, m, kLimitShare * options.seconds);
    if (const bench::NtlModule* ntl = bench::find_ntl_module()) {
      result.baseline = bench::measure_ntl(*ntl, campaign, kBaselineShare * options.seconds);
    }
  }

  if (!options.json) {
    log::info("Filled in {}; {} points in {}", format_duration(result.rate.fill_seconds), result.rate.totals.points,
              format_duration(result.rate.seconds));
  }
  std::cout << (options.json ? bench::to_json(campaign, result) : bench::to_text(campaign, result));
  return ExitCode::kDone;
}

}  // namespace ecc2k
