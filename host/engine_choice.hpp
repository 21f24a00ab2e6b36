#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/engine.hpp"
#include "host/cpu/instruction_set.hpp"
#include "kernels/kernels.hpp"

namespace ecc2k {

namespace tuning {
class Tuner;
}

/// What a user asked for.
struct EngineRequest {
  std::string name = "auto";
  std::optional<int> threads;
  std::optional<int> device;
  std::string instruction_set = "auto";
  std::optional<int> batch;
  std::optional<int> default_batch;  ///< Unlike `batch`, it does not ask for the bitsliced engine.
  /// Without one, engines go by their floors, and each has its largest geometry.
  std::shared_ptr<tuning::Tuner> tuner;
};

constexpr std::size_t kAnyNumberOfWalks = std::numeric_limits<std::size_t>::max();
constexpr double kEndlessJob = std::numeric_limits<double>::infinity();

/// One engine on one piece of this machine's hardware.
class EngineChoice {
 public:
  struct Gpu {
    kernels::Device device;
    kernels::GpuEngine engine;
    std::optional<int> batch;
    std::optional<int> max_warps;
  };

  static EngineChoice reference();
  static EngineChoice on_cpu(const cpu::InstructionSet& set, int threads);
  static EngineChoice on_gpu(Gpu gpu);

  /// Meets a request for the field GF(2^m). `auto` takes a GPU if it can, and otherwise logs why not.
  /// It tunes a card that has no stored result, unless the job's expected `iterations` are too few to repay that.
  /// Throws Error: bad input for an unknown engine or an unsupported field, no device for a missing GPU.
  static EngineChoice from(const EngineRequest& request, int m, double iterations = kEndlessJob);

  /// "reference", "cpu", or one of gpu_engine_names().
  std::string name() const;
  /// The name, with the instruction set or the GPU.
  std::string label() const;
  /// "cpu", or the GPU's UUID.
  std::string hardware() const { return gpu_ ? gpu_->device.uuid : "cpu"; }
  const std::optional<Gpu>& gpu() const { return gpu_; }
  /// Null unless it is the cpu engine.
  const cpu::InstructionSet* instruction_set() const { return instruction_set_; }
  bool supports(int m) const;

  /// An engine with room for at most `max_walks`, which is at least 1. It has not been tested: see self_test.hpp.
  std::unique_ptr<Engine> make(const Campaign& campaign, std::size_t max_walks) const {
    return make_recorded(campaign, max_walks, nullptr);
  }
  /// The same for a profile, of any engine but the reference.
  std::unique_ptr<Engine> make_recorded(const Campaign& campaign, std::size_t max_walks,
                                        fast::Recorder* recorder) const;

 private:
  EngineChoice() = default;

  // The reference has neither an instruction set nor a GPU.
  const cpu::InstructionSet* instruction_set_ = nullptr;
  int threads_ = 1;
  std::optional<Gpu> gpu_;
};

std::vector<std::string_view> gpu_engine_names();
/// All that may follow `auto` in a list for people: "hybrid, hybrid-lean, bitsliced, cpu or reference".
std::string list_engines();
bool any_gpu_engine_walks(int m);

/// Throws as EngineChoice::from does, for all that does not depend on the field.
void check_request(const EngineRequest& request);

/// Every choice on this machine that a request admits: for `auto`, all engines, instruction sets and usable GPUs.
std::vector<EngineChoice> all_choices(const EngineRequest& request);

/// What is worth timing on each usable GPU that a request admits, or else on the CPU, with the likeliest winner first.
/// It logs what it leaves out, and throws as check_request does.
std::vector<std::vector<EngineChoice>> candidates_by_device(const EngineRequest& request);

/// The same for one card and all engines. It is empty if the card cannot be used.
std::vector<EngineChoice> candidates_on(const kernels::Device& device);

}  // namespace ecc2k
