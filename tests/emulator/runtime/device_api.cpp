// The runtime's functions for finding, describing and choosing devices.

#include <cstdio>
#include <cstring>
#include <optional>

#include "tests/emulator/runtime/platform.hpp"

using namespace ecc2k::emulator;

namespace {

cudaDeviceProp properties_of(const Platform& state, int ordinal) {
  const Architecture& architecture = *state.devices[ordinal].architecture;
  cudaDeviceProp properties{};
  std::snprintf(properties.name, sizeof properties.name, "Emulated sm_%d", architecture.number);
  std::memcpy(properties.uuid.bytes, "ecc2k-emulated", 14);
  properties.uuid.bytes[14] = static_cast<char>(architecture.number);
  properties.uuid.bytes[15] = static_cast<char>(ordinal);
  properties.pciBusID = ordinal + 1;
  properties.major = architecture.number / 10;
  properties.minor = architecture.number % 10;
  properties.multiProcessorCount = state.settings.multiprocessors;
  properties.warpSize = kWarpSize;
  properties.maxThreadsPerBlock = properties.maxThreadsDim[0] = properties.maxThreadsDim[1] = kMaxBlockThreads;
  properties.maxThreadsDim[2] = kMaxBlockDepth;
  properties.maxGridSize[0] = kMaxGridSize.x;
  properties.maxGridSize[1] = kMaxGridSize.y;
  properties.maxGridSize[2] = kMaxGridSize.z;
  properties.maxThreadsPerMultiProcessor = architecture.multiprocessor_threads;
  properties.maxBlocksPerMultiProcessor = architecture.multiprocessor_blocks;
  properties.regsPerBlock = properties.regsPerMultiprocessor = 65536;
  properties.sharedMemPerBlock = kDefaultBlockShared;
  properties.sharedMemPerBlockOptin = architecture.block_shared();
  properties.sharedMemPerMultiprocessor = architecture.multiprocessor_shared();
  properties.reservedSharedMemPerBlock = architecture.reserved_shared();
  properties.totalGlobalMem = kDeviceMemory;
  properties.totalConstMem = 65536;
  properties.l2CacheSize = architecture.l2_cache_mib << 20;
  properties.unifiedAddressing = properties.canMapHostMemory = 1;
  return properties;
}

std::optional<int> attribute_of(const cudaDeviceProp& properties, cudaDeviceAttr attribute) {
  const std::map<cudaDeviceAttr, std::size_t> attributes = {
      {cudaDevAttrComputeCapabilityMajor, properties.major},
      {cudaDevAttrComputeCapabilityMinor, properties.minor},
      {cudaDevAttrMultiProcessorCount, properties.multiProcessorCount},
      {cudaDevAttrWarpSize, properties.warpSize},
      {cudaDevAttrMaxThreadsPerBlock, properties.maxThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, properties.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, properties.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, properties.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, properties.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, properties.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, properties.maxGridSize[2]},
      {cudaDevAttrMaxThreadsPerMultiProcessor, properties.maxThreadsPerMultiProcessor},
      {cudaDevAttrMaxBlocksPerMultiprocessor, properties.maxBlocksPerMultiProcessor},
      {cudaDevAttrMaxRegistersPerBlock, properties.regsPerBlock},
      {cudaDevAttrMaxRegistersPerMultiprocessor, properties.regsPerMultiprocessor},
      {cudaDevAttrMaxSharedMemoryPerBlock, properties.sharedMemPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, properties.sharedMemPerBlockOptin},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, properties.sharedMemPerMultiprocessor},
      {cudaDevAttrReservedSharedMemoryPerBlock, properties.reservedSharedMemPerBlock},
      {cudaDevAttrTotalConstantMemory, properties.totalConstMem},
      {cudaDevAttrL2CacheSize, properties.l2CacheSize},
      {cudaDevAttrUnifiedAddressing, properties.unifiedAddressing},
      {cudaDevAttrPciDomainId, properties.pciDomainID},
      {cudaDevAttrPciBusId, properties.pciBusID},
      {cudaDevAttrPciDeviceId, properties.pciDeviceID},
      {cudaDevAttrEccEnabled, properties.ECCEnabled},
      {cudaDevAttrComputeMode, cudaComputeModeDefault},
      {cudaDevAttrKernelExecTimeout, 0},
      {cudaDevAttrClockRate, 1'000'000},  // kHz; nominal, since nothing here keeps a GPU's time
  };
  const auto found = attributes.find(attribute);
  return found == attributes.end() ? std::nullopt : std::optional(static_cast<int>(found->second));
}

}  // namespace

cudaError_t cudaRuntimeGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 0;
  return with_platform([&](Platform& state) {
    *count = static_cast<int>(state.devices.size());
    return cudaSuccess;
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int ordinal) {
  return with_platform([&](Platform& state) {
    if (!state.has_device(ordinal)) return cudaErrorInvalidDevice;
    *properties = properties_of(state, ordinal);
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int ordinal) {
  return with_platform([&](Platform& state) {
    if (!state.has_device(ordinal)) return cudaErrorInvalidDevice;
    const std::optional<int> known = attribute_of(properties_of(state, ordinal), attribute);
    if (!known) {
      state.report("device attribute " + std::to_string(attribute) + " is not emulated; add it in device_api.cpp");
      return cudaErrorNotSupported;
    }
    *value = *known;
    return cudaSuccess;
  });
}

cudaError_t cudaGetDevice(int* ordinal) {
  return with_platform([&](Platform&) {
    *ordinal = current_device;
    return cudaSuccess;
  });
}

cudaError_t cudaSetDevice(int ordinal) {
  return with_platform([&](Platform& state) {
    if (!state.has_device(ordinal)) return cudaErrorInvalidDevice;
    current_device = ordinal;
    return cudaSuccess;
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return with_platform([&](Platform& state) {
    if ((flags & ~cudaDeviceMask) != 0) return cudaErrorInvalidValue;
    if (!state.has_device(current_device)) return cudaErrorInvalidDevice;
    state.devices[current_device].blocks = (flags & cudaDeviceScheduleMask) == cudaDeviceScheduleBlockingSync;
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceSynchronize() { return wait_for(); }

cudaError_t cudaDeviceReset() {
  return with_platform([](Platform& state) {
    if (!state.has_device(current_device)) return cudaErrorInvalidDevice;
    Device& device = state.devices[current_device];
    device = {device.architecture};
    state.heap.release_all(current_device);
    return cudaSuccess;
  });
}
