#include "host/engine_choice.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/fast/slot_engine.hpp"
#include "common/log.hpp"
#include "common/walkable.hpp"
#include "host/cpu/cpu_slots.hpp"
#include "host/reference_engine.hpp"
#include "host/tuning/tuner.hpp"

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
/// The architecture sets only their order.
constexpr auto kGpuEngines = kernels::engines_by_floor(90);
/// For each SM. A smaller job lasts 15 s at the lowest floor, and a tuning would cost it more than it could save.
constexpr double kIterationsWorthTuning = 4e9;

bool names_gpu_engine(std::string_view name) { return std::ranges::count(gpu_engine_names(), name) > 0; }
bool is_for_gpu(std::string_view name) { return names_gpu_engine(name) || name == kAnyGpuEngine; }

/// The engine of that name, or else the one that walks the most fields.
kernels::GpuEngine widest_engine(std::string_view name) {
  return *std::ranges::max_element(kGpuEngines, {}, [&](kernels::GpuEngine engine) {
    return std::pair(name_of(engine) == name, degrees_of(engine).size());
  });
}

struct GpuChoices {
  std::vector<std::vector<EngineChoice>> cards;  ///< Each one's engines by their floors. None is empty.
  std::vector<std::string> left_out;
  std::string why_none;
};

void add_card(GpuChoices& choices, const kernels::Device& device, const EngineRequest& request, std::string_view name,
              std::optional<int> m) {
  std::vector<EngineChoice> engines;
  std::string obstacle;
  for (const kernels::GpuEngine engine : kernels::engines_by_floor(device.architecture)) {
    if ((name != kAnyGpuEngine && name != name_of(engine)) || (m && !contains(degrees_of(engine), *m))) continue;
    if (const std::string own = kernels::find_obstacle(device, engine); !own.empty()) {
      // The bitsliced engine asks the least of a card, so its obstacle is the one to lift first.
      if (obstacle.empty() || engine == kernels::GpuEngine::kBitsliced) obstacle = own;
      continue;
    }
    engines.push_back(EngineChoice::on_gpu({device, engine, request.batch ? request.batch : request.default_batch}));
  }
  if (!engines.empty()) return choices.cards.push_back(std::move(engines));
  choices.why_none = obstacle.empty() ? "no GPU engine walks this field"
                                      : std::format("GPU {} is a {} (sm_{}), and {}", device.index, device.name,
                                                    device.architecture, obstacle);
  choices.left_out.push_back(choices.why_none);
}

/// The first `most` cards that a request, a name and perhaps a field admit. Other cards are left alone.
GpuChoices gpu_choices(const EngineRequest& request, std::string_view name, std::optional<int> m, std::size_t most) {
  const kernels::DeviceList found = kernels::find_devices();
  GpuChoices choices{.why_none = found.why_none};
  if (request.device && !found.devices.empty()) {
    choices.why_none = std::format("there is no GPU {}; see `ecc2k devices`", *request.device);
  }
  for (const kernels::Device& device : found.devices) {
    if (choices.cards.size() == most) break;
    if (!request.device || device.index == *request.device) add_card(choices, device, request, name, m);
  }
  return choices;
}

GpuChoices required(GpuChoices choices) {
  if (choices.cards.empty()) throw Error(ExitCode::kNoDevice, "there is no usable GPU: " + choices.why_none);
  return choices;
}

std::vector<EngineChoice> with_geometries(const std::vector<EngineChoice>& engines) {
  std::vector<EngineChoice> candidates;
  for (const EngineChoice& engine : engines) {
    EngineChoice::Gpu gpu = *engine.gpu();
    for (const int warps : kernels::warp_counts(gpu.device, gpu.engine)) {
      gpu.max_warps = warps;
      candidates.push_back(EngineChoice::on_gpu(gpu));
    }
  }
  return candidates;
}

EngineChoice choose_on_card(const EngineRequest& request, const std::vector<EngineChoice>& engines, bool named,
                            double iterations) {
  if (!request.tuner) return engines.front();
  const bool worth_it = iterations >= kIterationsWorthTuning * engines.front().gpu()->device.multiprocessors;
  return request.tuner->choose(with_geometries(engines), !named && worth_it);
}

/// The instruction set that the request names, or else all that the processor has.
std::vector<EngineChoice> cpu_choices(const EngineRequest& request) {
  const int threads = request.threads.value_or(cpu::available_threads());
  if (request.instruction_set != "auto") {
    return {EngineChoice::on_cpu(cpu::choose_instruction_set(request.instruction_set), threads)};
  }
  std::vector<EngineChoice> choices;
  for (const cpu::InstructionSet& set : cpu::instruction_sets()) {
    if (set.available) choices.push_back(EngineChoice::on_cpu(set, threads));
  }
  return choices;
}

/// The engine's name, after the rest of the request has had its say.
std::string_view checked_name(const EngineRequest& request) {
  std::string_view name = request.name;
  if (name != "auto" && !names_gpu_engine(name) && name != "cpu" && name != "reference") {
    throw Error(ExitCode::kBadInput, std::format("there is no engine '{}'; choose auto, {}", name, list_engines()));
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

EngineChoice EngineChoice::from(const EngineRequest& request, int m, double iterations) {
  const std::string_view name = checked_name(request);
  if (name == "reference") return reference();
  if (is_for_gpu(name)) {
    require_field(name_of(widest_engine(name)), degrees_of(widest_engine(name)), m);
    const GpuChoices choices = required(gpu_choices(request, name, m, 1));
    return choose_on_card(request, choices.cards.front(), name != kAnyGpuEngine, iterations);
  }
  require_field("cpu", cpu::kDegrees, m);
  if (name == "auto") {
    const GpuChoices choices = gpu_choices(request, kAnyGpuEngine, m, 1);
    if (!choices.cards.empty()) return choose_on_card(request, choices.cards.front(), false, iterations);
    log::info("Using the cpu engine, as there is no usable GPU: {}", choices.why_none);
  }
  // The widest instruction set is nearly always the fastest, so only `ecc2k tune` times them.
  const std::vector<EngineChoice> sets = cpu_choices(request);
  return request.tuner && sets.size() > 1 ? request.tuner->choose(sets, false) : sets.front();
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
  const auto make_slots = [this](fast::SlotSetup setup) {
    if (gpu_) setup.max_warps = gpu_->max_warps;
    return gpu_ ? kernels::make_gpu_slots(gpu_->device, gpu_->engine, setup, gpu_->batch)
                : cpu::make_cpu_slots(*instruction_set_, threads_, setup);
  };
  return fast::make_slot_engine(campaign, max_walks, make_slots, recorder);
}

std::vector<std::string_view> gpu_engine_names() {
  std::vector<std::string_view> names(kGpuEngines.size());
  std::ranges::transform(kGpuEngines, names.begin(), [](kernels::GpuEngine engine) { return name_of(engine); });
  return names;
}

std::string list_engines() {
  std::string list;
  for (const std::string_view name : gpu_engine_names()) list += std::format("{}, ", name);
  return list + "cpu or reference";
}

bool any_gpu_engine_walks(int m) {
  return std::ranges::any_of(kGpuEngines, [m](kernels::GpuEngine engine) { return contains(degrees_of(engine), m); });
}

void check_request(const EngineRequest& request) {
  const std::string_view name = checked_name(request);
  if (is_for_gpu(name)) required(gpu_choices(request, name, std::nullopt, 1));
  cpu::choose_instruction_set(request.instruction_set);
}

std::vector<EngineChoice> all_choices(const EngineRequest& request) {
  const std::string_view name = checked_name(request);
  if (name == "cpu") return cpu_choices(request);
  if (name == "reference") return {EngineChoice::reference()};
  std::vector<EngineChoice> choices;
  if (name == "auto") {
    choices.push_back(EngineChoice::reference());
    std::ranges::move(cpu_choices(request), std::back_inserter(choices));
  }
  const GpuChoices gpus = name == "auto" ? gpu_choices(request, kAnyGpuEngine, std::nullopt, kAll)
                                         : required(gpu_choices(request, name, std::nullopt, kAll));
  for (const std::vector<EngineChoice>& card : gpus.cards) std::ranges::copy(card, std::back_inserter(choices));
  return choices;
}

std::vector<std::vector<EngineChoice>> candidates_by_device(const EngineRequest& request) {
  const std::string_view name = checked_name(request);
  if (name == "reference") throw Error(ExitCode::kBadInput, "the reference engine has nothing to tune");
  if (name == "cpu") return {cpu_choices(request)};
  GpuChoices gpus = name == "auto" ? gpu_choices(request, kAnyGpuEngine, std::nullopt, kAll)
                                   : required(gpu_choices(request, name, std::nullopt, kAll));
  if (gpus.cards.empty()) {
    log::info("Timing the cpu engine's instruction sets, as there is no usable GPU: {}", gpus.why_none);
    return {cpu_choices(request)};
  }
  for (const std::string& reason : gpus.left_out) log::warn("Leaving a card out: {}", reason);
  for (std::vector<EngineChoice>& card : gpus.cards) card = with_geometries(card);
  return std::move(gpus.cards);
}

std::vector<EngineChoice> candidates_on(const kernels::Device& device) {
  GpuChoices choices;
  add_card(choices, device, {}, kAnyGpuEngine, std::nullopt);
  return choices.cards.empty() ? std::vector<EngineChoice>() : with_geometries(choices.cards.front());
}

}  // namespace ecc2k
