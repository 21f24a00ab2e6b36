#include "host/bench/ntl_baseline.hpp"

#include <dlfcn.h>

#include <filesystem>

#include "common/error.hpp"
#include "common/log.hpp"
#include "host/bench/processor_time.hpp"

namespace ecc2k::bench {
namespace {

/// So many make the shared inversion cheap, and the cpu engine's curves have more multiples of P.
constexpr std::size_t kNtlWalks = 256;

NtlSetup make_ntl_setup(const Campaign& campaign) {
  const Instance& instance = campaign.instance();
  NtlSetup setup{instance.curve.field().modulus(), instance.curve.a()};
  for (int i = 0; i < instance.m(); ++i) setup.normal_powers.push_back(campaign.basis().to_normal(Element::unit(i)));
  for (Point p = instance.base; setup.points.size() < kNtlWalks; p = instance.curve.add(p, instance.base)) {
    setup.points.push_back({p.x, p.y});
  }
  return setup;
}

void require_reference_steps(const Campaign& campaign, const NtlPoint& from, const NtlPoint& to, std::uint64_t steps) {
  Point p{.x = from.x, .y = from.y};
  for (; steps > 0; --steps) p = campaign.step(p, Campaign::jump(campaign.weight(p)));
  if (p.x == to.x && p.y == to.y) return;
  throw Error(ExitCode::kCheckFailed, "the walk on NTL took other steps than the reference; rebuild it");
}

}  // namespace

const NtlModule* find_ntl_module() {
#ifdef ECC2K_NTL_MODULE
  std::error_code failure;
  const auto path = std::filesystem::read_symlink("/proc/self/exe", failure).parent_path() / ECC2K_NTL_MODULE;
  if (failure || !std::filesystem::exists(path, failure)) return nullptr;
  void* library = dlopen(path.c_str(), RTLD_NOW);
  const void* symbol = library != nullptr ? dlsym(library, "kEcc2kNtlModule") : nullptr;
  if (symbol == nullptr) log::warn("There will be no baseline: {}", dlerror());
  return static_cast<const NtlModule*>(symbol);
#else
  return nullptr;
#endif
}

NtlBaseline measure_ntl(const NtlModule& module, const Campaign& campaign, double seconds) {
  const NtlSetup setup = make_ntl_setup(campaign);
  const std::unique_ptr<NtlWalks> walks = module.make_walks(setup);
  const double processor_before = processor_seconds();
  const Stopwatch watch;
  std::uint64_t steps = 0;
  do {
    walks->step();
    ++steps;
  } while (watch.seconds() < seconds);
  const double rate = static_cast<double>(steps * kNtlWalks) / (processor_seconds() - processor_before);
  // The first walk's inverse has been through every other walk's denominator.
  for (const std::size_t walk : {std::size_t{0}, kNtlWalks - 1}) {
    require_reference_steps(campaign, setup.points[walk], walks->point(walk), steps);
  }
  return {rate, module.description};
}

}  // namespace ecc2k::bench
