#include "host/engine_choice.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/fast/slot_engine.hpp"
#include "common/log.hpp"
#include "common/walkable.hpp"
#include "host/cpu/cpu_slots.hpp"
#include "host/reference_engine.hpp"

namespace ecc2k {
namespace {

static_assert(std::ranges::equal(kFastDegrees, cpu::kDegrees),
              "messages name the cpu engine's fields as the fast ones");

bool contains(std::span<const int> degrees, int m) { return std::ranges::find(degrees, m) != degrees.end(); }

void require_field(std::string_view engine, std::span<const int> degrees, int m) {
  if (contains(degrees, m)) return;
  throw Error(ExitCode::kBadInput,
              std::format("the field GF(2^{}) is unsupported by the {} engine, which walks m = {}; try --engine {}", m,
                          engine, list_degrees(degrees), contains(cpu::kDegrees, m) ? "cpu" : "reference"));
}

constexpr std::size_t kAll = std::numeric_limits<std::size_t>::max();
/// What --device alone asks for: whichever engine suits the card.
constexpr std::string_view kAnyGpuEngine = "gpu";

bool is_for_gpu(std::string_view name) { return name == "hybrid" || name == "bitsliced" || name == kAnyGpuEngine; }

struct GpuChoices {
  std::vector<EngineChoice> usable;
  std::string why_none;
};

/// The first `most` engines on GPUs that a request, a name and perhaps a field admit, each card's best first.
/// Other cards are left alone.
GpuChoices gpu_choices(const EngineRequest& request, std::string_view name, std::optional<int> m, std::size_t most) {
  const kernels::DeviceList found = kernels::find_devices();
  GpuChoices choices{.why_none = found.why_none};
  if (request.device && !found.devices.empty()) {
    choices.why_none = std::format("there is no GPU {}; see `ecc2k devices`", *request.device);
  }
  for (const kernels::Device& device : found.devices) {
    if (request.device && device.index != *request.device) continue;
    std::string obstacle;
    for (const kernels::GpuEngine engine : kernels::engines_by_floor(device.architecture)) {
      if ((name != kAnyGpuEngine && name != name_of(engine)) || (m && !contains(degrees_of(engine), *m))) continue;
      if (const std::string own = kernels::find_obstacle(device, engine); !own.empty()) {
        if (obstacle.empty()) obstacle = own;
        continue;
      }
      choices.usable.push_back(
          EngineChoice::on_gpu({device, engine, request.batch ? request.batch : request.default_batch}));
      if (choices.usable.size() == most) return choices;
    }
    choices.why_none = obstacle.empty() ? "no GPU engine walks this field"
                                        : std::format("GPU {} is a {} (sm_{}), and {}", device.index, device.name,
                                                      device.architecture, obstacle);
  }
  return choices;
}

std::vector<EngineChoice> required(GpuChoices choices) {
  if (choices.usable.empty()) throw Error(ExitCode::kNoDevice, "there is no usable GPU: " + choices.why_none);
  return std::move(choices.usable);
}

int thread_count(const EngineRequest& request) { return request.threads.value_or(cpu::available_threads()); }

/// The engine's name, after the rest of the request has had its say.
std::string_view checked_name(const EngineRequest& request) {
  std::string_view name = request.name;
  if (name == "hybrid-lean") {
    required(gpu_choices(request, kAnyGpuEngine, std::nullopt, 1));
    throw Error(ExitCode::kNoDevice, "this build has no hybrid-lean engine; use --engine auto");
  }
  if (name != "auto" && name != "hybrid" && name != "bitsliced" && name != "cpu" && name != "reference") {
    throw Error(ExitCode::kBadInput,
                std::format("there is no engine '{}'; choose auto, hybrid, bitsliced, cpu or reference", name));
  }

  const bool wants_cpu = request.instruction_set != "auto";
  if (name == "auto") name = request.batch ? "bitsliced" : request.device ? kAnyGpuEngine : wants_cpu ? "cpu" : name;
  if ((request.device && !is_for_gpu(name)) || (wants_cpu && name != "cpu") || (request.batch && name != "bitsliced")) {
    throw Error(ExitCode::kBadInput, request.device && !is_for_gpu(name) ? "--device is only for a GPU engine"
                                     : request.batch && name != "bitsliced"
                                         ? "--batch is only for the bitsliced engine"
                                         : "--instruction-set is only for the cpu engine");
  }
  return name;
}

}  // namespace

EngineChoice EngineChoice::reference() { return {}; }

EngineChoice EngineChoice::on_cpu(const cpu::InstructionSet& set, int threads) {
  EngineChoice choice;
  choice.instruction_set_ = &set;
  choice.threads_ = threads;
  return choice;
}

EngineChoice EngineChoice::on_gpu(Gpu gpu) {
  EngineChoice choice;
  choice.gpu_ = std::move(gpu);
  return choice;
}

EngineChoice EngineChoice::from(const EngineRequest& request, int m) {
  const std::string_view name = checked_name(request);
  if (name == "reference") return reference();
  if (is_for_gpu(name)) {
    // The hybrid engine walks every field that the bitsliced one does.
    const auto widest = name == "bitsliced" ? kernels::GpuEngine::kBitsliced : kernels::GpuEngine::kHybrid;
    require_field(name_of(widest), degrees_of(widest), m);
    return required(gpu_choices(request, name, m, 1)).front();
  }
  require_field("cpu", cpu::kDegrees, m);
  if (name == "auto") {
    const GpuChoices choices = gpu_choices(request, kAnyGpuEngine, m, 1);
    if (!choices.usable.empty()) return choices.usable.front();
    log::info("Using the cpu engine, as there is no usable GPU: {}", choices.why_none);
  }
  return on_cpu(cpu::choose_instruction_set(request.instruction_set), thread_count(request));
}

std::string EngineChoice::name() const {
  return std::string(gpu_ ? name_of(gpu_->engine) : instruction_set_ != nullptr ? "cpu" : "reference");
}

std::string EngineChoice::label() const {
  if (gpu_) return std::format("{} on {} ({})", name(), gpu_->device.name, gpu_->device.uuid);
  return instruction_set_ != nullptr ? std::format("cpu with {}", instruction_set_->name) : name();
}

bool EngineChoice::supports(int m) const {
  if (gpu_) return contains(degrees_of(gpu_->engine), m);
  return instruction_set_ != nullptr ? contains(cpu::kDegrees, m) : NormalBasis::exists(m);
}

std::unique_ptr<Engine> EngineChoice::make_recorded(const Campaign& campaign, std::size_t max_walks,
                                                    fast::Recorder* recorder) const {
  if (max_walks == 0 || !supports(campaign.instance().m())) throw std::invalid_argument("there is no such engine");
  if (!gpu_ && instruction_set_ == nullptr) return make_reference_engine(campaign, max_walks);
  const auto make_slots = [this](const fast::SlotSetup& setup) {
    return gpu_ ? kernels::make_gpu_slots(gpu_->device, gpu_->engine, setup, gpu_->batch)
                : cpu::make_cpu_slots(*instruction_set_, threads_, setup);
  };
  return fast::make_slot_engine(campaign, max_walks, make_slots, recorder);
}

void check_request(const EngineRequest& request) {
  const std::string_view name = checked_name(request);
  if (is_for_gpu(name)) required(gpu_choices(request, name, std::nullopt, 1));
  cpu::choose_instruction_set(request.instruction_set);
}

std::vector<EngineChoice> all_choices(const EngineRequest& request) {
  const std::string_view name = checked_name(request);
  if (is_for_gpu(name)) return required(gpu_choices(request, name, std::nullopt, kAll));
  if (request.instruction_set != "auto") {
    return {EngineChoice::on_cpu(cpu::choose_instruction_set(request.instruction_set), thread_count(request))};
  }
  std::vector<EngineChoice> choices;
  if (name != "cpu") choices.push_back(EngineChoice::reference());
  for (const cpu::InstructionSet& set : cpu::instruction_sets()) {
    if (name != "reference" && set.available) choices.push_back(EngineChoice::on_cpu(set, thread_count(request)));
  }
  if (name == "auto") {
    std::ranges::move(gpu_choices(request, kAnyGpuEngine, std::nullopt, kAll).usable, std::back_inserter(choices));
  }
  return choices;
}

}  // namespace ecc2k
