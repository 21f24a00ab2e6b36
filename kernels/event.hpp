#pragma once

#include "kernels/status.hpp"

namespace ecc2k::kernels {

/// A place in the queue of the device that was current at its making.
class Event {
 public:
  /// Without the flag, a thread that waits for an event spins.
  Event() { check(cudaEventCreateWithFlags(&event_, cudaEventBlockingSync), "making an event"); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { cudaEventDestroy(event_); }

  /// Moves it behind all that has been queued.
  void record() { check(cudaEventRecord(event_, nullptr), "queueing an event"); }
  /// Sleeps until the device has come to it. One that was never recorded has been passed.
  void wait(const char* doing) const { check(cudaEventSynchronize(event_), doing); }

  /// The device must have come to both.
  double seconds_since(const Event& earlier) const {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, earlier.event_, event_), "timing a kernel");
    return milliseconds / 1000.0;
  }

 private:
  cudaEvent_t event_ = nullptr;
};

}  // namespace ecc2k::kernels
