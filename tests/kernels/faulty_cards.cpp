// Makes emulated cards misbehave, in the program ecc2k-faulty: the linker puts this between the client and the kernels.
//
// ECC2K_FAULT="CARD KIND SHIFTS" spoils that card's first SHIFTS working engines, from their third launch on. The
// engines of self-tests stay sound, as a fault that shows there never gets to work.
//
// ECC2K_TRIAL_FAULT="CARD KIND ENGINE" spoils every engine of that name on the card from the outset, for a tuning.
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <limits>
#include <queue>
#include <sstream>
#include <thread>

#include "common/log.hpp"
#include "kernels/bitsliced/launch.hpp"
#include "kernels/kernels.hpp"

namespace ecc2k::kernels {
namespace {

using fast::SlotState;

class FaultySlots final : public fast::Slots, public fast::LaunchQueue {
 public:
  FaultySlots(std::unique_ptr<Slots> sound, std::string kind, int launches = 0)
      : sound_(std::move(sound)), kind_(std::move(kind)), launches_(launches) {}

  std::string description() const override { return sound_->description(); }
  std::size_t size() const override { return sound_->size(); }
  void write(std::span<const SlotState> states) override { sound_->write(states); }
  std::vector<SlotState> read(std::uint32_t stride, std::uint32_t first) const override {
    return sound_->read(stride, first);
  }

  void start(std::span<const fast::SlotStart> starts) override {
    std::vector given(starts.begin(), starts.end());
    if (strikes("seed") && !given.empty()) given.back().digits[5] ^= 8;
    sound_->start(given);
  }

  std::vector<SlotState> advance(std::uint32_t launch) override {
    push(launch);
    return pop().ended;
  }

  fast::LaunchQueue* launch_queue() override { return this; }

  void push(std::uint32_t launch) override {
    using namespace std::chrono_literals;
    ++launches_;
    if (strikes("hang")) log::info("the card hangs");
    while (strikes("hang")) std::this_thread::sleep_for(1s);
    if (strikes("crash")) bitsliced::launch_walks(131, {}, {}, {1, 1}, 1, 1, {});
    if (kind_ == "slow") log::info("launch of {}", launch);
    delays_.emplace(kind_ == "slow" ? 5ms * launch : 0ms);
    // However fast the machine, an audit comes before the walks run out.
    if (strikes("jump")) std::this_thread::sleep_for(100ms);
    if (strikes("jump") || (launches_ == 3 && (kind_ == "coordinate" || kind_ == "steps"))) spoil_memory();
    sound_->launch_queue()->push(launch);
  }

  Outcome pop() override {
    Outcome outcome = sound_->launch_queue()->pop();
    std::this_thread::sleep_for(delays_.front());
    outcome.walk_seconds += delays_.front().count();
    delays_.pop();
    return outcome;
  }

 private:
  bool strikes(std::string_view kind) const { return kind_ == kind && launches_ > 2; }

  void spoil_memory() {
    std::vector<SlotState> states = sound_->read(1, 0);
    if (states.size() < 2) return;
    if (kind_ == "coordinate") states.front().point.x[1] ^= 4;
    for (std::size_t i = 0; kind_ == "steps" && i < states.size(); i += 16) states[i].steps ^= 1;
    // Like a wrong jump, this takes a walk to another point of the curve.
    for (std::size_t i = 1; kind_ == "jump" && i < states.size(); ++i) std::swap(states[i - 1].point, states[i].point);
    sound_->write(states);
  }

  std::unique_ptr<Slots> sound_;
  std::string kind_;
  int launches_;
  std::queue<std::chrono::duration<double>> delays_;  ///< Of the queued launches.
};

std::istringstream words_of(const char* variable) {
  const char* value = std::getenv(variable);
  return std::istringstream(value != nullptr ? value : "");
}

}  // namespace

decltype(make_gpu_slots) make_sound_slots asm("__real_" ECC2K_WRAPPED);
decltype(make_gpu_slots) make_faulty_slots asm("__wrap_" ECC2K_WRAPPED);

std::unique_ptr<fast::Slots> make_faulty_slots(const Device& device, GpuEngine engine, const fast::SlotSetup& setup,
                                               std::optional<int> batch) {
  auto slots = make_sound_slots(device, engine, setup, batch);
  int card = -1;
  std::string kind;
  std::string name;
  words_of("ECC2K_TRIAL_FAULT") >> card >> kind >> name;
  if (device.index == card && name == name_of(engine)) return std::make_unique<FaultySlots>(std::move(slots), kind, 3);

  card = -1;
  int shifts = 0;
  words_of("ECC2K_FAULT") >> card >> kind >> shifts;
  if (device.index != card || setup.max_walks != std::numeric_limits<std::size_t>::max()) return slots;

  // A shift makes two full engines, and tests the first.
  static std::atomic<int> full_engines = 0;
  const int number = full_engines++;
  return number % 2 == 1 && number / 2 < shifts ? std::make_unique<FaultySlots>(std::move(slots), kind)
                                                : std::move(slots);
}

}  // namespace ecc2k::kernels
