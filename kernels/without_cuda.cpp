// kernels.hpp for a build with ECC2K_CUDA off, which has no GPUs.
#include "common/error.hpp"
#include "kernels/clock.hpp"
#include "kernels/kernels.hpp"

namespace ecc2k::kernels {

DeviceList find_devices() { return {{}, "this build has no CUDA kernels"}; }

void reset_device(const Device& /*device*/) {}

std::string find_obstacle(const Device& /*device*/, GpuEngine /*engine*/) { return find_devices().why_none; }

std::vector<int> warp_counts(const Device& /*device*/, GpuEngine /*engine*/) { return {}; }

std::unique_ptr<fast::Slots> make_gpu_slots(const Device& /*device*/, GpuEngine /*engine*/,
                                            const fast::SlotSetup& /*setup*/, std::optional<int> /*batch*/) {
  throw Error(ExitCode::kNoDevice, find_devices().why_none);
}

Pipes<std::optional<double>> measure_pipe_rates(const Device& /*device*/) { return {}; }

double peak_clock_hertz(const Device& /*device*/) { throw Error(ExitCode::kNoDevice, find_devices().why_none); }

}  // namespace ecc2k::kernels
