#include "common/fast/slot_engine.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "common/error.hpp"
#include "common/fast/optimal_basis.hpp"
#include "common/fast/recorder.hpp"
#include "common/fast/start_table.hpp"

namespace ecc2k::fast {
namespace {

static_assert(Engine::kLongestLaunch <= kLongestLaunch && kLargestStepLimit + kLongestLaunch < kAtInfinity);

SlotSetup make_setup(const Campaign& campaign, const OptimalBasis& basis, std::size_t max_walks, Recorder* recorder) {
  const Instance& instance = campaign.instance();
  SlotSetup setup{.m = instance.m(),
                  .a = basis.pack(instance.curve.a()),
                  .cutoff = static_cast<std::uint32_t>(campaign.cutoff()),
                  .max_steps = campaign.max_steps(),
                  .max_walks = max_walks,
                  .filler = basis.pack(instance.base),
                  .recorder = recorder};
  for (const Point& entry : make_start_table(instance)) setup.start_table.push_back(basis.pack(entry));
  for (int i = 0; i <= instance.m(); ++i) {
    Limbs power{};
    power[i / 64] = std::uint64_t{1} << (i % 64);
    setup.squares.push_back(basis.pack(instance.curve.field().square(basis.unpack(power))));
  }
  return setup;
}

void require_sound(bool holds) {
  if (!holds) throw Error(ExitCode::kCheckFailed, "the device returned a walk that it cannot have; it is faulty");
}

class SlotEngine final : public Engine {
 public:
  SlotEngine(const Campaign& campaign, std::size_t max_walks, const SlotsFactory& make_slots, Recorder* recorder)
      : campaign_(campaign),
        basis_(campaign),
        slots_(make_slots(make_setup(campaign, basis_, max_walks, recorder))),
        queue_(slots_->launch_queue()),
        occupants_(slots_->size()) {
    // Walks take every so many slots, so that a part load is spread over all threads or blocks.
    const std::size_t count = std::min(max_walks, occupants_.size());
    for (std::size_t i = count; i-- > 0;) idle_.push_back(static_cast<std::uint32_t>(i * occupants_.size() / count));
    capacity_ = count;
    if (recorder != nullptr) recorder->slots = occupants_.size();
  }

  std::string description() const override { return slots_->description(); }
  std::size_t capacity() const override { return capacity_; }
  std::size_t size() const override { return capacity_ - idle_.size(); }

  void start(std::span<const Seed> seeds) override {
    require_room(seeds.size());
    std::vector<SlotStart> starts;
    starts.reserve(seeds.size());
    for (const Seed seed : seeds) {
      SlotStart& start = starts.emplace_back(0, start_digits(seed));
      start.slot = occupy(seed, 0, start.tag());
    }
    slots_->start(starts);
  }

  void load(std::span<const Walk> walks) override {
    require_room(walks.size());
    std::vector<SlotState> states;
    states.reserve(walks.size());
    for (const Walk& walk : walks) {
      const bool infinite = walk.point.infinite;
      const auto tag = static_cast<std::uint32_t>(walk.seed ^ walk.seed >> 32);
      states.push_back({.slot = occupy(walk.seed, walk.steps, tag),
                        .steps = infinite ? kAtInfinity : walk.steps,
                        .point = basis_.pack(infinite ? campaign_.instance().base : walk.point),
                        .tag = tag});
    }
    if (!states.empty()) slots_->write(states);
  }

  std::vector<Walk> save() const override {
    std::vector<Walk> walks = sample(1, 0);
    require_sound(walks.size() == size());
    return walks;
  }

  std::vector<Walk> sample(std::uint32_t stride, std::uint32_t first) const override {
    require_drained();
    std::vector<Walk> walks;
    walks.reserve(size() / stride + 1);
    for (const SlotState& state : slots_->read(stride, first)) walks.push_back(to_walk(state, 0));
    return walks;
  }

  Harvest advance(std::uint32_t launch) override {
    require_launch(launch);
    require_drained();
    return reap(slots_->advance(launch), launch, 0);
  }

  bool overlaps() const override { return queue_ != nullptr; }

  Harvest advance_ahead(std::uint32_t launch) override {
    if (!overlaps()) return advance(launch);
    require_launch(launch);
    queue_->push(launch);
    Harvest harvest = drain();
    queued_ = launch;
    return harvest;
  }

  Harvest drain() override {
    if (queued_ == 0) return {};
    const std::uint32_t launch = std::exchange(queued_, 0);
    const LaunchQueue::Outcome outcome = queue_->pop();
    Harvest harvest = reap(outcome.ended, launch, std::exchange(latecomers_, 0));
    harvest.time = {launch, outcome.walk_seconds};
    return harvest;
  }

 private:
  /// What the host knows of a slot's walk, apart from the device.
  struct Occupant {
    Seed seed;
    std::uint64_t origin;  ///< The clock when the walk had no steps.
    std::uint32_t tag;
  };

  void require_drained() const {
    if (queued_ != 0) throw std::logic_error("a launch is still queued");
  }

  /// Books a launch in which all walks but `absent` took part.
  Harvest reap(std::span<const SlotState> ended, std::uint32_t launch, std::size_t absent) {
    Harvest harvest;
    harvest.finished.reserve(ended.size());
    for (const SlotState& state : ended) {
      require_sound(state.taken <= launch);
      const Walk walk = to_walk(state, state.taken);
      occupants_[state.slot].reset();
      idle_.push_back(state.slot);
      if (walk.steps > campaign_.max_steps()) {
        const std::uint64_t excess = walk.steps - campaign_.max_steps();
        require_sound(excess <= state.taken);
        harvest.iterations += state.taken - excess;
        harvest.abandoned.push_back(walk.seed);
      } else {
        harvest.iterations += walk.point.infinite ? 0 : state.taken;
        harvest.finished.push_back(walk);
      }
    }
    require_sound(size() >= absent);
    harvest.iterations += std::uint64_t{launch} * (size() - absent);
    clock_ += launch;
    return harvest;
  }

  std::uint32_t occupy(Seed seed, std::uint64_t steps, std::uint32_t tag) {
    const std::uint32_t slot = idle_.back();
    idle_.pop_back();
    occupants_[slot] = {seed, clock_ + queued_ - steps, tag};
    if (queued_ != 0) ++latecomers_;
    return slot;
  }

  /// `taken` are its steps beyond the clock.
  Walk to_walk(const SlotState& state, std::uint32_t taken) const {
    require_sound(state.slot < occupants_.size() && occupants_[state.slot].has_value());
    const auto [seed, origin, tag] = *occupants_[state.slot];
    require_sound(state.tag == tag &&
                  (state.steps == kAtInfinity ? origin == clock_ : state.steps == clock_ - origin + taken));
    if (state.steps == kAtInfinity) return {seed, 0, Point::infinity()};
    return {seed, state.steps, basis_.unpack(state.point)};
  }

  const Campaign& campaign_;
  OptimalBasis basis_;
  std::unique_ptr<Slots> slots_;
  LaunchQueue* queue_;
  std::vector<std::optional<Occupant>> occupants_;  ///< By slot.
  std::vector<std::uint32_t> idle_;
  std::size_t capacity_;
  std::uint64_t clock_ = 0;     ///< The steps of all launches that have been booked.
  std::uint32_t queued_ = 0;    ///< The steps of the launch that has not, if there is one.
  std::size_t latecomers_ = 0;  ///< The walks taken on since it was queued.
};

}  // namespace

std::unique_ptr<Engine> make_slot_engine(const Campaign& campaign, std::size_t max_walks,
                                         const SlotsFactory& make_slots, Recorder* recorder) {
  if (recorder != nullptr && campaign.instance().m() != kProbedDegree) {
    throw std::invalid_argument("this field has no probes");
  }
  return std::make_unique<SlotEngine>(campaign, max_walks, make_slots, recorder);
}

}  // namespace ecc2k::fast
