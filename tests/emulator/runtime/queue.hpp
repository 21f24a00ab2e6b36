#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

namespace ecc2k::emulator {

// The work that a device has been given and has not done. All streams share it, which keeps the order of each.
// Work may lock the platform, so the platform must not be locked in a call of these.
class Queue {
 public:
  // Counts the pieces of work up to some point.
  using Ticket = std::uint64_t;
  static constexpr Ticket kAll = ~Ticket{0};

  struct Work {
    std::function<cudaError_t()> run;
    std::string kernel;  // empty for a copy or an event
  };

  Ticket push(Work work);
  // Does the work up to `ticket`, but at most `most` pieces. A fault drops all that follows it.
  void run(Ticket ticket, std::uint64_t most = kAll);
  bool has_done(Ticket ticket);
  std::vector<std::string> kernels();

 private:
  std::mutex mutex_;
  std::deque<Work> waiting_;
  Ticket done_ = 0;
};

}  // namespace ecc2k::emulator
