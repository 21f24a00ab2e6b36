#include <format>
#include <iostream>
#include <nlohmann/json.hpp>

#include "host/commands/commands.hpp"
#include "host/cpu/cpu_slots.hpp"
#include "host/tuning/tuner.hpp"

namespace ecc2k {
namespace {

std::vector<std::string_view> available_instruction_sets() {
  std::vector<std::string_view> names;
  for (const cpu::InstructionSet& set : cpu::instruction_sets()) {
    if (set.available) names.push_back(set.name);
  }
  return names;
}

/// The engines that a card can run, by their floors, what stops the first that it cannot, and its stored winner.
struct Fitness {
  std::vector<std::string_view> engines;
  std::string obstacle;
  std::optional<tuning::Candidate> tuned;

  Fitness(const kernels::Device& device, tuning::Tuner* tuner) {
    for (const kernels::GpuEngine engine : kernels::engines_by_floor(device.architecture)) {
      const std::string own = kernels::find_obstacle(device, engine);
      if (own.empty()) engines.push_back(name_of(engine));
      if (engine == kernels::GpuEngine::kBitsliced) obstacle = own;  // It asks the least of a card.
    }
    if (engines.empty() || tuner == nullptr) return;
    if (const auto winner = tuner->stored_winner(candidates_on(device))) tuned = tuning::Candidate::of(*winner);
  }
};

void print_json(const kernels::DeviceList& list, tuning::Tuner* tuner) {
  using Json = nlohmann::ordered_json;
  Json gpus = Json::array();
  for (const kernels::Device& device : list.devices) {
    const Fitness fitness(device, tuner);
    gpus.push_back({{"index", device.index},
                    {"name", device.name},
                    {"uuid", device.uuid},
                    {"arch", std::format("sm_{}", device.architecture)},
                    {"multiprocessors", device.multiprocessors},
                    {"memory_bytes", device.memory_bytes},
                    {"usable", !fitness.engines.empty()},
                    {"engines", fitness.engines},
                    {"obstacle", fitness.obstacle},
                    {"tuned", fitness.tuned ? Json(*fitness.tuned) : Json()}});
  }
  const Json processor = {{"threads", cpu::available_threads()}, {"instruction_sets", available_instruction_sets()}};
  std::cout << Json{{"gpus", gpus}, {"cpu", processor}}.dump(2) << '\n';
}

void print_text(const kernels::DeviceList& list, tuning::Tuner* tuner) {
  for (const kernels::Device& device : list.devices) {
    std::cout << std::format("GPU {}: {}, sm_{}, {} SMs, {} GiB, {}\n", device.index, device.name, device.architecture,
                             device.multiprocessors, device.memory_bytes >> 30, device.uuid);
    const Fitness fitness(device, tuner);
    std::string line;
    for (const std::string_view engine : fitness.engines)
      line += std::format("{} {}", line.empty() ? "engines:" : ",", engine);
    if (!fitness.obstacle.empty()) line += (line.empty() ? "not usable: " : "; ") + fitness.obstacle;
    std::cout << "  " << line << '\n';
    if (fitness.tuned) std::cout << "  tuned: " << fitness.tuned->label() << '\n';
  }
  if (list.devices.empty()) std::cout << "No GPU: " << list.why_none << '\n';
  std::cout << "CPU: " << cpu::available_threads() << " threads";
  for (const std::string_view name : available_instruction_sets()) std::cout << ", " << name;
  std::cout << '\n';
}

}  // namespace

ExitCode devices_command(bool json, tuning::Tuner* tuner) {
  (json ? print_json : print_text)(kernels::find_devices(), tuner);
  return ExitCode::kDone;
}

}  // namespace ecc2k
