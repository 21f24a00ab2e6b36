// The runtime's functions for errors.

#include <algorithm>
#include <utility>

#include "tests/emulator/runtime/platform.hpp"

using namespace ecc2k::emulator;

namespace {

struct Description {
  cudaError_t error;
  const char* name;
  const char* text;
};

#define ECC2K_ERROR(error, text) {error, #error, text}
constexpr Description kDescriptions[] = {
    ECC2K_ERROR(cudaSuccess, "no error"),
    ECC2K_ERROR(cudaErrorInvalidValue, "invalid argument"),
    ECC2K_ERROR(cudaErrorMemoryAllocation, "out of memory"),
    ECC2K_ERROR(cudaErrorInvalidConfiguration, "invalid grid or block size"),
    ECC2K_ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
    ECC2K_ERROR(cudaErrorInsufficientDriver, "the driver is too old"),
    ECC2K_ERROR(cudaErrorInvalidDeviceFunction, "invalid device function"),
    ECC2K_ERROR(cudaErrorNoDevice, "there is no emulated device"),
    ECC2K_ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
    ECC2K_ERROR(cudaErrorNoKernelImageForDevice, "no kernel image suits the device"),
    ECC2K_ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
    ECC2K_ERROR(cudaErrorNotReady, "the work is not done yet"),
    ECC2K_ERROR(cudaErrorIllegalAddress, "a kernel accessed an illegal address"),
    ECC2K_ERROR(cudaErrorAssert, "an assertion failed in a kernel"),
    ECC2K_ERROR(cudaErrorMisalignedAddress, "a kernel accessed a misaligned address"),
    ECC2K_ERROR(cudaErrorLaunchFailure, "a kernel failed"),
    ECC2K_ERROR(cudaErrorNotSupported, "the emulator does not support this"),
};
#undef ECC2K_ERROR

Description describe(cudaError_t error) {
  const auto* found = std::ranges::find(kDescriptions, error, &Description::error);
  return found != std::end(kDescriptions) ? *found : Description{error, "cudaErrorUnknown", "unknown error"};
}

}  // namespace

const char* cudaGetErrorName(cudaError_t error) { return describe(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return describe(error).text; }

cudaError_t cudaPeekAtLastError() { return last_error; }
cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
