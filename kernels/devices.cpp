#include <cuda_runtime_api.h>

#include <format>

#include "kernels/kernels.hpp"
#include "kernels/status.hpp"

namespace ecc2k::kernels {
namespace {

/// As nvidia-smi prints it.
std::string format_uuid(const cudaUUID_t& uuid) {
  std::string text = "GPU";
  for (int i = 0; i < 16; ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += std::format("{:02x}", static_cast<unsigned char>(uuid.bytes[i]));
  }
  return text;
}

}  // namespace

void reset_device(const Device& device) {
  // Selecting a failed card reports its fault, and still selects it. Another card must never be reset in its place.
  int current = -1;
  cudaSetDevice(device.index);
  if (cudaGetDevice(&current) == cudaSuccess && current == device.index) cudaDeviceReset();
  cudaGetLastError();
}

DeviceList find_devices() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
    cudaGetLastError();
    if (status == cudaErrorInsufficientDriver) return {{}, "there is no NVIDIA driver, or it is older than 580"};
    return {{}, cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status)};
  }

  int driver = 0;
  check(cudaDriverGetVersion(&driver), "reading the driver's version");
  DeviceList list;
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index), "reading a device's properties");
    Device device{.index = index,
                  .name = properties.name,
                  .uuid = format_uuid(properties.uuid),
                  .architecture = 10 * properties.major + properties.minor,
                  .multiprocessors = properties.multiProcessorCount,
                  .multiprocessor_threads = properties.maxThreadsPerMultiProcessor,
                  .memory_bytes = properties.totalGlobalMem,
                  .shared_bytes = properties.sharedMemPerBlockOptin,
                  .driver = driver};
    list.devices.push_back(std::move(device));
  }
  return list;
}

}  // namespace ecc2k::kernels
