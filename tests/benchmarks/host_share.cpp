// host-bench: the processor time that a client spends for one GPU. The client's own code runs on slots that stand in
// for an H100 and do no walking, so CUDA's calls are not counted.
#include <ctime>
#include <format>
#include <iostream>
#include <queue>

#include "common/fast/optimal_basis.hpp"
#include "common/fast/slot_engine.hpp"
#include "common/instance_file.hpp"
#include "host/daemon/shift.hpp"
#include "host/reference_engine.hpp"

namespace ecc2k {
namespace {

using fast::SlotState;

constexpr std::size_t kSlots = 811'008;  // 132 SMs, with 12 warps of 512 walks
constexpr double kIterationsPerSecond = 30e9;
constexpr double kSaveSeconds = 60;

/// Walks end as often as the campaign's do, in scattered slots, and all stand on one distinguished point.
class StandIn final : public fast::Slots, public fast::LaunchQueue {
 public:
  StandIn(const Campaign& campaign, const Point& end)
      : mean_length_(campaign.mean_walk_length()), end_(fast::OptimalBasis(campaign).pack(end)), walks_(kSlots) {}

  std::string description() const override { return "a stand-in"; }
  std::size_t size() const override { return kSlots; }
  void start(std::span<const fast::SlotStart> starts) override {
    for (const fast::SlotStart& start : starts) walks_[start.slot] = {clock_, start.tag()};
  }
  void write(std::span<const SlotState> states) override {
    for (const SlotState& state : states) walks_[state.slot] = {clock_ - state.steps, state.tag};
  }
  std::vector<SlotState> read(std::uint32_t stride, std::uint32_t first) const override {
    std::vector<SlotState> states;
    states.reserve(kSlots / stride + 1);
    for (std::uint32_t slot = first; slot < kSlots; slot += stride) {
      if (walks_[slot]) states.push_back(state_of(slot));
    }
    return states;
  }
  std::vector<SlotState> advance(std::uint32_t launch) override {
    push(launch);
    return pop().ended;
  }
  fast::LaunchQueue* launch_queue() override { return this; }

  void push(std::uint32_t launch) override {
    const double iterations = double{kSlots} * launch;
    Outcome& outcome = outcomes_.emplace(std::vector<SlotState>(), iterations / kIterationsPerSecond);
    for (owed_ += iterations / mean_length_; owed_ >= 1; --owed_) {
      next_ = (next_ + 7919) % kSlots;
      if (!walks_[next_]) continue;
      outcome.ended.push_back(state_of(next_));
      walks_[next_].reset();
    }
    clock_ += launch;
  }
  Outcome pop() override {
    Outcome outcome = std::move(outcomes_.front());
    outcomes_.pop();
    return outcome;
  }

 private:
  struct Begun {
    std::uint64_t clock;
    std::uint32_t tag;
  };

  SlotState state_of(std::uint32_t slot) const {
    return {slot, 0, clock_ - walks_[slot]->clock, end_, walks_[slot]->tag};
  }

  double mean_length_;
  fast::SlotPoint end_;
  std::vector<std::optional<Begun>> walks_;
  std::queue<Outcome> outcomes_;
  std::uint64_t clock_ = 0;
  std::uint32_t next_ = 0;
  double owed_ = 0;
};

/// The mean over `runs`, and over all threads.
double processor_seconds(int runs, const std::function<void()>& work) {
  const std::clock_t before = std::clock();
  for (int run = 0; run < runs; ++run) work();
  return static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC / runs;
}

void show(std::string_view work, double seconds, double period) {
  std::cout << std::format("  {:<36}{:9.3f} ms every {:7.3f} s: {:6.2f}% of a core\n", work, 1000 * seconds, period,
                           100 * seconds / period);
}

/// `seed` has a short walk.
void measure(const char* instance, Seed seed) {
  const Campaign campaign(load_instance(instance));
  const Walk begun{seed, 0, campaign.start(seed)};
  const Point end = walk_by_reference(campaign, begun, Engine::kLongestLaunch)->point;
  const auto engine = fast::make_slot_engine(
      campaign, kSlots, [&](const fast::SlotSetup&) { return std::make_unique<StandIn>(campaign, end); });
  Runner runner(campaign, *engine);
  SeedQueue seeds({0, ~Seed{0}});
  for (int launch = 0; launch < 16; ++launch) runner.step(seeds);

  constexpr int kLaunches = 200;
  const Runner::Totals before = runner.totals();
  const double launch = processor_seconds(kLaunches, [&] { runner.step(seeds); });
  std::cout << std::format("{}, {} points a launch\n", instance, (runner.totals().points - before.points) / kLaunches);
  show("a launch", launch, (runner.totals().walk_seconds - before.walk_seconds) / kLaunches);

  runner.flush();
  const std::uint32_t stride = sample_stride(kSlots);
  const double round = report_seconds(campaign);
  show("an audit's samples (the GPU waits)", 2 * processor_seconds(20, [&] { engine->sample(stride, 0); }), round);
  const Audit audit{
      Audit::kMostSteps, std::vector(kSlots / stride, begun), {*walk_by_reference(campaign, begun, Audit::kMostSteps)}};
  show("its check", processor_seconds(3, [&] { audit.check(campaign); }), round);

  std::vector<Walk> walks;
  show("a save (the GPU waits)", processor_seconds(3, [&] { walks = engine->save(); }), kSaveSeconds);
  const auto pack = [&] {
    if (!WalkList(campaign.instance().m(), walks).belongs_to(campaign)) throw std::logic_error("a walk is unsound");
  };
  show("its packing and check", processor_seconds(3, pack), kSaveSeconds);
}

}  // namespace
}  // namespace ecc2k

int main() try {
  ecc2k::measure("ecc2k-130", 0x3a3);
  ecc2k::measure("practice-81", 0);
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
