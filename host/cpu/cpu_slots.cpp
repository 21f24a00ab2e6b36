#include "host/cpu/cpu_slots.hpp"

#include <sched.h>

#include <algorithm>
#include <format>
#include <future>
#include <thread>

#include "common/error.hpp"
#include "common/fast/recorder.hpp"
#include "host/cpu/crew.hpp"

namespace ecc2k::cpu {
namespace {

constexpr std::size_t kGroupSlots = kGroupBundles * kBundleSlots;
/// More groups share an inversion more widely, but four, at 224 KiB, are what any second-level cache holds.
constexpr std::size_t kMostGroups = 4;

class CpuSlots final : public fast::Slots {
 public:
  CpuSlots(const InstructionSet& set, int threads, fast::SlotSetup setup)
      : setup_(std::move(setup)), routines_(set.routines(setup_.m)), name_(set.name) {
    const std::size_t groups_wanted = (setup_.max_walks - 1) / kGroupSlots + 1;
    const std::size_t crews = std::min<std::size_t>(threads, groups_wanted);
    const std::size_t groups = std::min(kMostGroups, (groups_wanted - 1) / crews + 1);
    crew_slots_ = groups * kGroupSlots;
    for (std::size_t i = 0; i < crews; ++i) crews_.emplace_back(setup_, routines_, i * crew_slots_, groups);
  }

  std::string description() const override {
    return std::format("cpu with {} on {} thread{}", name_, crews_.size(), crews_.size() == 1 ? "" : "s");
  }

  std::size_t size() const override { return crews_.size() * crew_slots_; }

  void start(std::span<const fast::SlotStart> starts) override {
    std::vector<std::vector<fast::SlotStart>> shares(crews_.size());
    for (const fast::SlotStart& start : starts) shares[start.slot / crew_slots_].push_back(start);
    in_parallel([&](std::size_t crew) { crews_[crew].start(shares[crew]); });
  }

  void write(std::span<const fast::SlotState> states) override {
    for (const fast::SlotState& state : states) crews_[state.slot / crew_slots_].write(state);
  }

  std::vector<fast::SlotState> read(std::uint32_t stride, std::uint32_t first) const override {
    return gather([&](std::size_t crew) { return crews_[crew].read(stride, first); });
  }

  std::vector<fast::SlotState> advance(std::uint32_t launch) override {
    const fast::Operations watched = setup_.recorder != nullptr ? setup_.recorder->watched : 0;
    Relief relief([&](std::span<Bundle> bundles) {
      routines_.differences(bundles.data(), bundles.size(), setup_.cutoff, {});
      routines_.add(bundles.data(), bundles.size(), setup_.a.data(), {});
    });
    std::vector<fast::SlotState> ended =
        gather([&](std::size_t crew) { return crews_[crew].advance(launch, watched, relief); });
    if (watched != 0) {
      setup_.recorder->tallies.clear();
      for (const Crew& crew : crews_) setup_.recorder->tallies.push_back(crew.tally());
    }
    return ended;
  }

 private:
  template <class Job>
  void in_parallel(Job job) const {
    std::vector<std::future<void>> others;
    others.reserve(crews_.size());
    for (std::size_t crew = 1; crew < crews_.size(); ++crew)
      others.push_back(std::async(std::launch::async, job, crew));
    job(0);
    for (std::future<void>& other : others) other.get();
  }

  template <class Job>
  std::vector<fast::SlotState> gather(Job job) const {
    std::vector<std::vector<fast::SlotState>> shares(crews_.size());
    in_parallel([&](std::size_t crew) { shares[crew] = job(crew); });
    std::vector<fast::SlotState> all;
    for (const auto& share : shares) all.insert(all.end(), share.begin(), share.end());
    return all;
  }

  fast::SlotSetup setup_;
  Routines routines_;
  std::string_view name_;
  std::size_t crew_slots_;
  std::vector<Crew> crews_;
};

}  // namespace

int available_threads() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

std::unique_ptr<fast::Slots> make_cpu_slots(const InstructionSet& set, int threads, const fast::SlotSetup& setup) {
  if (setup.recorder != nullptr && set.routines(setup.m).probed_step == nullptr) {
    throw Error(ExitCode::kNoDevice, "profiling the cpu engine needs the time-stamp counter of x86-64");
  }
  return std::make_unique<CpuSlots>(set, threads, setup);
}

}  // namespace ecc2k::cpu
