#pragma once

#include <cuda_runtime_api.h>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "tests/emulator/emulator.hpp"
#include "tests/emulator/runtime/architecture.hpp"
#include "tests/emulator/runtime/heap.hpp"
#include "tests/emulator/runtime/queue.hpp"

namespace ecc2k::emulator {

struct Device {
  const Architecture* architecture;
  cudaError_t fault = cudaSuccess;                     // as on a GPU, it fails all later work until a reset
  std::map<const Kernel*, std::size_t> shared_opt_in;  // the dynamic shared memory that a kernel may have
  bool blocks = false;                                 // cudaDeviceScheduleBlockingSync
  std::shared_ptr<Queue> queue = std::make_shared<Queue>();
};

// The state behind the runtime's functions. Every member is guarded by `mutex`.
struct Platform {
  std::mutex mutex;
  Settings settings;
  std::vector<Device> devices;
  Heap heap;
  std::map<std::string, Statistics> statistics;  // by demangled kernel name
  Waits waits;
  std::string last_fault;

  bool has_device(int ordinal) const { return ordinal >= 0 && ordinal < std::ssize(devices); }
  void report(const std::string& message);
};

Platform& platform();

// The runtime keeps these for each host thread.
inline thread_local int current_device = 0;
inline thread_local cudaError_t last_error = cudaSuccess;

inline cudaError_t record(cudaError_t status) {
  if (status != cudaSuccess) last_error = status;
  return status;
}

// The frame of a runtime function: locks, fails if there is no device, and records the status of `body(platform)`.
template <class Body>
cudaError_t with_platform(Body body) {
  Platform& state = platform();
  const std::scoped_lock lock(state.mutex);
  return record(state.devices.empty() ? cudaErrorNoDevice : body(state));
}

// The same for `body(platform, device)`, which needs a current device that has not faulted.
template <class Body>
cudaError_t with_device(Body body) {
  return with_platform([&](Platform& state) -> cudaError_t {
    if (!state.has_device(current_device)) return cudaErrorInvalidDevice;
    Device& device = state.devices[current_device];
    return device.fault != cudaSuccess ? device.fault : body(state, device);
  });
}

inline cudaError_t device_status() {
  return with_device([](Platform&, Device&) { return cudaSuccess; });
}

// The rest are about the current device's queue, and lock the platform themselves.

cudaError_t enqueue(Queue::Work work, Queue::Ticket* ticket = nullptr);
// Does the work up to `ticket`. The device's flags say whether that is a blocking wait, unless `blocking` does.
cudaError_t wait_for(Queue::Ticket ticket = Queue::kAll, std::optional<bool> blocking = {});
// cudaErrorNotReady unless that work is done. It then does one piece, so that a loop of these ends.
cudaError_t query(Queue::Ticket ticket = Queue::kAll);

}  // namespace ecc2k::emulator
