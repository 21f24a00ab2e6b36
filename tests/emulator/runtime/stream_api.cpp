// The runtime's functions for streams and events. A device has one queue for all its streams.

#include <chrono>
#include <memory>
#include <optional>
#include <utility>

#include "tests/emulator/runtime/platform.hpp"

using namespace ecc2k::emulator;

// NOLINTBEGIN(readability-identifier-naming): the runtime's handles point to types of these names.
struct CUstream_st {};

struct CUevent_st {
  using Time = std::optional<std::chrono::steady_clock::time_point>;

  unsigned flags = 0;
  int device = current_device;
  Queue::Ticket ticket = 0;
  std::shared_ptr<Time> time;  // of the last recording, once the device has come to it
};
// NOLINTEND(readability-identifier-naming)

namespace {

template <class Handle>
cudaError_t create(Handle** handle, const Handle& value = {}) {
  return with_device([&](Platform&, Device&) {
    *handle = new Handle(value);
    return cudaSuccess;
  });
}

template <class Handle>
cudaError_t destroy(Handle* handle) {
  if (handle == nullptr) return record(cudaErrorInvalidResourceHandle);
  delete handle;
  return cudaSuccess;
}

// An event can be waited for while another device is current.
template <class Body>
cudaError_t on_device_of(cudaEvent_t event, Body body) {
  const int outer = std::exchange(current_device, event->device);
  const cudaError_t status = body();
  current_device = outer;
  return status;
}

}  // namespace

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return create(stream); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) { return create(stream); }
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return destroy(stream); }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return wait_for(); }
cudaError_t cudaStreamQuery(cudaStream_t) { return query(); }
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned) { return device_status(); }

cudaError_t cudaEventCreate(cudaEvent_t* event) { return create(event); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) { return create(event, {.flags = flags}); }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return destroy(event); }

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return on_device_of(event, [&] { return wait_for(event->ticket, (event->flags & cudaEventBlockingSync) != 0); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return on_device_of(event, [&] { return query(event->ticket); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
  if (event->device != current_device) return record(cudaErrorInvalidResourceHandle);
  event->time = std::make_shared<CUevent_st::Time>();
  const auto work = [time = event->time] {
    *time = std::chrono::steady_clock::now();
    return cudaSuccess;
  };
  return enqueue({work}, &event->ticket);
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return with_device([&](Platform&, Device&) {
    if (!start->time || !end->time || ((start->flags | end->flags) & cudaEventDisableTiming) != 0) {
      return cudaErrorInvalidResourceHandle;
    }
    if (!*start->time || !*end->time) return cudaErrorNotReady;
    *milliseconds = std::chrono::duration<float, std::milli>(**end->time - **start->time).count();
    return cudaSuccess;
  });
}
