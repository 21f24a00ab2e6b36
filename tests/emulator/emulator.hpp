#pragma once

// What a test can ask of the emulator beyond the CUDA runtime's own interface. See docs/emulator.md.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ecc2k::emulator {

struct Settings {
  std::vector<int> devices = {90};  // an architecture for each device
  int multiprocessors = 2;
  bool checks = true;  // races, uninitialised reads and bank conflicts; all else is always checked
  bool eager = false;  // work is done as it is queued, and not as late as possible

  // The defaults, changed by the ECC2K_EMULATED_* variables. Throws std::invalid_argument.
  static Settings from_environment();
};

// Replaces the devices with fresh ones: no fault, no opt-ins, no statistics, no queued work, and device 0 current in
// this thread. Allocations survive. Throws std::invalid_argument for an unknown architecture.
void configure(const Settings& settings);

// Configures the emulator until the end of the scope, then goes back to the environment's settings.
class ScopedSettings {
 public:
  explicit ScopedSettings(const Settings& settings = {}) { configure(settings); }
  ScopedSettings(const ScopedSettings&) = delete;
  ~ScopedSettings() { configure(outer_); }

 private:
  Settings outer_ = Settings::from_environment();
};

struct Statistics {
  std::uint64_t launches = 0;
  std::uint64_t shared_requests = 0;  // shared-memory instructions, counted once a warp
  std::uint64_t bank_conflicts = 0;   // the extra passes that they took
};

// The totals since `configure` over the kernels whose demangled names contain `kernel`.
Statistics statistics(std::string_view kernel = "");

// The demangled names of the kernels that the current device has been given and has not run, in their order.
std::vector<std::string> queued_kernels();

// The calls since `configure` that found work unfinished, by what the thread would do meanwhile on a GPU.
struct Waits {
  std::uint64_t blocking = 0;
  std::uint64_t spinning = 0;  // a query counts too
};
Waits waits();

// The message of the last fault or refused launch since `configure`, or an empty string.
std::string last_fault();

}  // namespace ecc2k::emulator
