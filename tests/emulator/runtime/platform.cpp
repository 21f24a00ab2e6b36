#include "tests/emulator/runtime/platform.hpp"

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace ecc2k::emulator {
namespace {

void install(Platform& state, const Settings& settings) {
  std::vector<Device> devices;
  devices.reserve(settings.devices.size());
  for (const int number : settings.devices) devices.push_back({&find_architecture(number)});
  state.settings = settings;
  state.devices = std::move(devices);
  state.statistics.clear();
  state.waits = {};
  state.last_fault.clear();
}

Platform* create_platform() {
  auto* state = new Platform;
  try {
    install(*state, Settings::from_environment());
  } catch (const std::invalid_argument& error) {
    // An error code would pass for a machine without a GPU, and a test would go on without one.
    state->report(error.what());
    std::_Exit(EXIT_FAILURE);
  }
  return state;
}

// Null without a current device that works.
std::shared_ptr<Queue> current_queue() {
  std::shared_ptr<Queue> queue;
  with_device([&](Platform&, Device& device) {
    queue = device.queue;
    return cudaSuccess;
  });
  return queue;
}

void count_wait(std::optional<bool> blocking) {
  with_device([&](Platform& state, Device& device) {
    ++(blocking.value_or(device.blocks) ? state.waits.blocking : state.waits.spinning);
    return cudaSuccess;
  });
}

bool is_eager() {
  const std::scoped_lock lock(platform().mutex);
  return platform().settings.eager;
}

}  // namespace

cudaError_t enqueue(Queue::Work work, Queue::Ticket* ticket) {
  if (const auto queue = current_queue()) {
    const Queue::Ticket given = queue->push(std::move(work));
    if (ticket != nullptr) *ticket = given;
    if (is_eager()) queue->run(given);
  }
  return device_status();
}

cudaError_t wait_for(Queue::Ticket ticket, std::optional<bool> blocking) {
  if (const auto queue = current_queue(); queue && !queue->has_done(ticket)) {
    count_wait(blocking);
    queue->run(ticket);
  }
  return device_status();
}

cudaError_t query(Queue::Ticket ticket) {
  const auto queue = current_queue();
  if (!queue || queue->has_done(ticket)) return device_status();
  count_wait(false);
  queue->run(ticket, 1);
  return cudaErrorNotReady;
}

void Platform::report(const std::string& message) {
  last_fault = message;
  std::fprintf(stderr, "emulator: %s\n", message.c_str());
}

// Never destroyed, since the destructors of a program's own statics may still free device memory.
Platform& platform() {
  static Platform* const instance = create_platform();
  return *instance;
}

void configure(const Settings& settings) {
  const std::scoped_lock lock(platform().mutex);
  install(platform(), settings);
  current_device = 0;
  last_error = cudaSuccess;
}

Statistics statistics(std::string_view kernel) {
  const std::scoped_lock lock(platform().mutex);
  Statistics total;
  for (const auto& [name, counts] : platform().statistics) {
    if (name.find(kernel) == std::string::npos) continue;
    total.launches += counts.launches;
    total.shared_requests += counts.shared_requests;
    total.bank_conflicts += counts.bank_conflicts;
  }
  return total;
}

std::vector<std::string> queued_kernels() {
  const auto queue = current_queue();
  return queue ? queue->kernels() : std::vector<std::string>();
}

Waits waits() {
  const std::scoped_lock lock(platform().mutex);
  return platform().waits;
}

std::string last_fault() {
  const std::scoped_lock lock(platform().mutex);
  return platform().last_fault;
}

}  // namespace ecc2k::emulator
