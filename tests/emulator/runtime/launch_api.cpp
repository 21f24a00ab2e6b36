// The runtime's functions for describing and launching kernels.

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <cstring>
#include <format>

#include "tests/emulator/machine/block.hpp"
#include "tests/emulator/runtime/platform.hpp"
#include "tests/emulator/runtime/registry.hpp"

using namespace ecc2k::emulator;

namespace {

// What stands between <<< and >>>.
struct Configuration {
  dim3 grid, block;
  std::size_t dynamic_shared;
  cudaStream_t stream;
};

// A stack, since evaluating a launch's arguments may launch another kernel.
thread_local std::vector<Configuration> pending_configurations;

std::string name_of(const Kernel& kernel) { return boost::core::demangle(std::string(kernel.name).c_str()); }

Dim3 to_dim3(dim3 size) { return {size.x, size.y, size.z}; }

// The frame of a function about a kernel: `body(platform, device, bound kernel)`.
template <class Body>
cudaError_t with_kernel(const void* stub, Body body) {
  return with_device([&](Platform& state, Device& device) -> cudaError_t {
    const BoundKernel bound = find_kernel(stub);
    if (bound.kernel == nullptr) {
      state.report("a kernel has no translation; pass its library to ecc2k_emulate");
      return cudaErrorInvalidDeviceFunction;
    }
    if (device.architecture->number < bound.module->target) return cudaErrorNoKernelImageForDevice;
    return body(state, device, bound);
  });
}

std::size_t dynamic_shared_limit(const Device& device, const Kernel& kernel) {
  const auto opt_in = device.shared_opt_in.find(&kernel);
  if (opt_in != device.shared_opt_in.end()) return opt_in->second;
  return kDefaultBlockShared - std::min<std::size_t>(kDefaultBlockShared, kernel.static_shared_size);
}

cudaError_t check_limits(Platform& state, const Device& device, const Kernel& kernel, const Configuration& wanted) {
  const auto refuse = [&](cudaError_t error, const std::string& reason) {
    state.report(std::format("cannot launch {}: {}", name_of(kernel), reason));
    return error;
  };
  const Dim3 grid = to_dim3(wanted.grid), block = to_dim3(wanted.block);
  if (grid.volume() == 0 || grid.x > kMaxGridSize.x || grid.y > kMaxGridSize.y || grid.z > kMaxGridSize.z) {
    return refuse(cudaErrorInvalidConfiguration, std::format("a grid cannot be {}x{}x{}", grid.x, grid.y, grid.z));
  }
  if (block.volume() == 0 || block.volume() > kMaxBlockThreads || block.z > kMaxBlockDepth) {
    return refuse(cudaErrorInvalidConfiguration, std::format("a block cannot be {}x{}x{}", block.x, block.y, block.z));
  }
  if (block.volume() > kernel.max_threads) {
    return refuse(cudaErrorInvalidValue,
                  std::format("{} threads exceed its launch bound of {}", block.volume(), kernel.max_threads));
  }
  if (kernel.static_shared_size > kDefaultBlockShared) {
    return refuse(cudaErrorInvalidValue, "its static shared memory exceeds 48 KiB");
  }
  if (const std::size_t limit = dynamic_shared_limit(device, kernel); wanted.dynamic_shared > limit) {
    return refuse(cudaErrorInvalidValue,
                  std::format("{} bytes of dynamic shared memory exceed its limit of {}; opt in with "
                              "cudaFuncAttributeMaxDynamicSharedMemorySize",
                              wanted.dynamic_shared, limit));
  }
  return cudaSuccess;
}

std::vector<u8> pack_parameters(const Kernel& kernel, void** arguments) {
  std::vector<u8> packed;
  for (const auto& [offset, size] : kernel.parameters) {
    packed.resize(offset + size);
    std::memcpy(&packed[offset], *arguments++, size);
  }
  return packed;
}

std::vector<Region> map_memory(const Module& module, const std::vector<Heap::Allocation>& allocations,
                               const std::vector<u8>& parameters) {
  std::vector<Region> regions = {{Space::parameter, reinterpret_cast<u64>(parameters.data()), parameters.size()}};
  for (const Heap::Allocation& allocation : allocations) regions.push_back(allocation.region);
  for (const Symbol& symbol : module.symbols) {
    regions.push_back({symbol.space, reinterpret_cast<u64>(symbol.data), symbol.size});
  }
  std::ranges::sort(regions, {}, &Region::begin);
  return regions;
}

cudaError_t error_of(Fault::Kind kind) {
  switch (kind) {
    case Fault::Kind::address:
      return cudaErrorIllegalAddress;
    case Fault::Kind::alignment:
      return cudaErrorMisalignedAddress;
    case Fault::Kind::assertion:
      return cudaErrorAssert;
    default:
      return cudaErrorLaunchFailure;
  }
}

// Runs the blocks one after another. It holds no lock meanwhile, so other host threads can drive other devices.
cudaError_t run(const Launch& launch) {
  BankCounter banks;
  for (u64 rank = 0; rank < launch.grid_size.volume(); ++rank) {
    try {
      Block(launch, launch.grid_size.at(rank), banks).run();
    } catch (const Fault& fault) {
      return with_device([&](Platform& state, Device& device) {
        state.report(std::format("{}:{}: in {}, block {}, thread {}: {}", launch.module.ptx_path, fault.line,
                                 name_of(launch.kernel), rank, fault.thread, fault.what()));
        return device.fault = error_of(fault.kind);
      });
    }
  }
  return with_platform([&](Platform& state) {
    Statistics& totals = state.statistics[name_of(launch.kernel)];
    ++totals.launches;
    totals.shared_requests += banks.requests();
    totals.bank_conflicts += banks.conflicts();
    return cudaSuccess;
  });
}

}  // namespace

cudaError_t cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments, std::size_t dynamic_shared,
                             cudaStream_t stream) {
  BoundKernel target;
  std::vector<Heap::Allocation> allocations;
  bool checks = true;
  const cudaError_t status = with_kernel(stub, [&](Platform& state, Device& device, BoundKernel bound) {
    target = bound;
    allocations = state.heap.reachable_from(current_device);
    checks = state.settings.checks;
    return check_limits(state, device, *bound.kernel, {grid, block, dynamic_shared, stream});
  });
  if (status != cudaSuccess) return status;
  const auto work = [=, parameters = pack_parameters(*target.kernel, arguments)] {
    return run({*target.module, *target.kernel, to_dim3(grid), to_dim3(block), static_cast<u32>(dynamic_shared),
                reinterpret_cast<u64>(parameters.data()), map_memory(*target.module, allocations, parameters), checks});
  };
  return enqueue({work, name_of(*target.kernel)});
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* stub, void** arguments) {
  if (configuration->numAttrs != 0) return record(cudaErrorNotSupported);
  return cudaLaunchKernel(stub, configuration->gridDim, configuration->blockDim, arguments,
                          configuration->dynamicSmemBytes, configuration->stream);
}

// Registers and local memory are ptxas's to decide, so both read 0.
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* stub) {
  return with_kernel(stub, [&](Platform&, Device& device, BoundKernel bound) {
    *attributes = {};
    attributes->sharedSizeBytes = bound.kernel->static_shared_size;
    attributes->maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(device, *bound.kernel));
    attributes->maxThreadsPerBlock = static_cast<int>(bound.kernel->max_threads);
    attributes->ptxVersion = bound.module->target;
    attributes->binaryVersion = device.architecture->number;
    return cudaSuccess;
  });
}

cudaError_t cudaFuncSetAttribute(const void* stub, cudaFuncAttribute attribute, int value) {
  return with_kernel(stub, [&](Platform& state, Device& device, BoundKernel bound) {
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
      return value >= -1 && value <= 100 ? cudaSuccess : cudaErrorInvalidValue;
    }
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaErrorNotSupported;
    const Architecture& architecture = *device.architecture;
    if (value < 0 || value + std::size_t{bound.kernel->static_shared_size} > architecture.block_shared()) {
      state.report(std::format("{} cannot have {} bytes of dynamic and {} of static shared memory: sm_{} allows {}",
                               name_of(*bound.kernel), value, bound.kernel->static_shared_size, architecture.number,
                               architecture.block_shared()));
      return cudaErrorInvalidValue;
    }
    device.shared_opt_in[bound.kernel] = value;
    return cudaSuccess;
  });
}

// An upper bound, since it leaves registers out.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* stub, int threads,
                                                          std::size_t dynamic_shared) {
  return with_kernel(stub, [&](Platform&, Device& device, BoundKernel bound) {
    if (threads <= 0) return cudaErrorInvalidValue;
    const Architecture& architecture = *device.architecture;
    const std::size_t shared = bound.kernel->static_shared_size + dynamic_shared + architecture.reserved_shared();
    const int by_shared = static_cast<int>(architecture.multiprocessor_shared() / std::max<std::size_t>(shared, 1));
    const int by_warps = architecture.multiprocessor_threads / 32 / ((threads + 31) / 32);
    const bool launches = static_cast<u32>(threads) <= bound.kernel->max_threads &&
                          dynamic_shared <= dynamic_shared_limit(device, *bound.kernel);
    *blocks = launches ? std::min({by_shared, by_warps, architecture.multiprocessor_blocks}) : 0;
    return cudaSuccess;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* stub, int threads,
                                                                   std::size_t dynamic_shared, unsigned) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, stub, threads, dynamic_shared);
}

// What nvcc makes of <<<...>>>. A kernel's handle is the address of its stub.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t dynamic_shared, cudaStream_t stream) {
  pending_configurations.push_back({grid, block, dynamic_shared, stream});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* dynamic_shared, void* stream) {
  if (pending_configurations.empty()) return record(cudaErrorInvalidConfiguration);
  const Configuration& configuration = pending_configurations.back();
  *grid = configuration.grid;
  *block = configuration.block;
  *dynamic_shared = configuration.dynamic_shared;
  *static_cast<cudaStream_t*>(stream) = configuration.stream;
  pending_configurations.pop_back();
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(cudaKernel_t* handle, const void* stub) {
  *handle = static_cast<cudaKernel_t>(const_cast<void*>(stub));
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t handle, dim3 grid, dim3 block, void** arguments, std::size_t dynamic_shared,
                               cudaStream_t stream) {
  return cudaLaunchKernel(handle, grid, block, arguments, dynamic_shared, stream);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
