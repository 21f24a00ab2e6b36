#include "host/bench/limit.hpp"

#include <format>
#include <future>
#include <tuple>

#include "common/fast/probe.hpp"
#include "host/cpu/multiplier.hpp"
#include "kernels/clock.hpp"

namespace ecc2k::bench {

std::optional<Limit> measure_limit(const cpu::InstructionSet& set, int threads, int m, double seconds) {
  const std::optional<int> products = cpu::products_per_iteration(set, m);
  if (!products) return std::nullopt;
  // All at once, since threads may share a core's multiplier.
  std::vector<std::future<double>> streams(threads);
  for (std::future<double>& stream : streams) {
    stream = std::async(std::launch::async, [&] { return cpu::bare_products_per_second(set, seconds).value(); });
  }
  double rate = 0;
  for (std::future<double>& stream : streams) rate += stream.get();
  return Limit{rate / *products, std::format("a bare carry-less stream, at {} products an iteration", *products)};
}

std::optional<Limit> measure_limit(const EngineChoice::Gpu& gpu, int m) {
  if (m != fast::kProbedDegree || gpu.device.emulated()) return std::nullopt;
  return limit_of_pipes(kernels::pipe_loads(gpu.engine, gpu.batch.value_or(kernels::kDefaultBatch)),
                        kernels::measure_pipe_rates(gpu.device),
                        kernels::peak_clock_hertz(gpu.device) * gpu.device.multiprocessors);
}

std::optional<Limit> limit_of_pipes(const kernels::Pipes<double>& loads,
                                    const kernels::Pipes<std::optional<double>>& rates, double sm_clocks_per_second) {
  std::optional<Limit> limit;
  for (const auto& [name, load, rate] :
       {std::tuple("LOP3", loads.lop3, rates.lop3), std::tuple("CLMAD", loads.clmad, rates.clmad),
        std::tuple("shared", loads.shared, rates.shared)}) {
    if (load == 0) continue;
    if (!rate) return std::nullopt;
    const double most = sm_clocks_per_second * *rate / load;
    if (!limit || most < limit->iterations_per_second) {
      limit = {most, std::format("the {} pipe, at the card's highest clock", name)};
    }
  }
  return limit;
}

}  // namespace ecc2k::bench
