#include "kernels/timing.hpp"

#include <algorithm>

#include "kernels/clock.hpp"
#include "kernels/event.hpp"

namespace ecc2k::kernels {
namespace {

double occupancy(const Device& device, const Launch& launch) {
  const int threads = launch.geometry.threads_per_block();
  int fitting = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fitting, launch.kernel, threads, launch.dynamic_shared_bytes),
        "working out a kernel's occupancy");
  const int resident = std::min(fitting, divide_up(launch.geometry.blocks, device.multiprocessors));
  return static_cast<double>(resident * threads) / device.multiprocessor_threads;
}

}  // namespace

double peak_clock_hertz(const Device& device) {
  int kilohertz = 0;
  check(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, device.index), "reading a device's clock");
  return 1000.0 * kilohertz;
}

fast::KernelRun time_kernel(const Device& device, const std::function<Launch()>& queue) {
  Event before;
  Event after;
  before.record();
  const Launch launch = queue();
  after.record();
  after.wait("running a kernel");
  const double seconds = after.seconds_since(before);

  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, launch.kernel), "reading a kernel's attributes");
  return {.seconds = seconds,
          .blocks = launch.geometry.blocks,
          .threads = launch.geometry.threads_per_block(),
          .registers = attributes.numRegs,
          .shared_bytes = attributes.sharedSizeBytes + launch.dynamic_shared_bytes,
          .occupancy = occupancy(device, launch)};
}

}  // namespace ecc2k::kernels
