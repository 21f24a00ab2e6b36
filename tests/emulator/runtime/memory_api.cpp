// The runtime's functions for allocating, copying and filling memory.

#include <cstring>

#include "tests/emulator/runtime/platform.hpp"
#include "tests/emulator/runtime/registry.hpp"

using namespace ecc2k::emulator;

namespace {

cudaError_t allocate(void** pointer, std::size_t size, int owner) {
  return with_device([&](Platform& state, Device&) {
    *pointer = size == 0 ? nullptr : state.heap.allocate(owner, size);
    return size == 0 || *pointer != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
  });
}

// Whether one side of a transfer lies wholly in the kind of memory that the caller says it does.
bool is_valid(const Heap& heap, const void* pointer, std::size_t size, bool may_be_host, bool may_be_device) {
  const Heap::Allocation* allocation = heap.find(pointer);
  if (allocation == nullptr) return may_be_host && pointer != nullptr;
  return allocation->region.holds(reinterpret_cast<u64>(pointer), size) &&
         (may_be_device || allocation->owner == Heap::kHost);
}

// Keeps an allocation until the work on it is done. Null for pageable memory.
std::shared_ptr<void> hold(const Heap& heap, const void* pointer) {
  const Heap::Allocation* allocation = heap.find(pointer);
  return allocation != nullptr ? allocation->memory : nullptr;
}

template <class Copy>
cudaError_t with_symbol(const void* shadow, std::size_t size, std::size_t offset, Copy copy) {
  wait_for();
  return with_device([&](Platform&, Device&) {
    const Symbol* symbol = find_symbol(shadow);
    if (symbol == nullptr) return cudaErrorInvalidSymbol;
    if (offset > symbol->size || size > symbol->size - offset) return cudaErrorInvalidValue;
    copy(static_cast<u8*>(symbol->data) + offset);
    return cudaSuccess;
  });
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, std::size_t size) { return allocate(pointer, size, current_device); }
cudaError_t cudaMallocHost(void** pointer, std::size_t size) { return allocate(pointer, size, Heap::kHost); }
cudaError_t cudaHostAlloc(void** pointer, std::size_t size, unsigned) { return cudaMallocHost(pointer, size); }

// After a fault this fails like everything else, but it still frees: the process may go on to other tests.
cudaError_t cudaFree(void* pointer) {
  wait_for();
  const cudaError_t status = with_platform([&](Platform& state) {
    return pointer == nullptr || state.heap.release(pointer) ? cudaSuccess : cudaErrorInvalidValue;
  });
  return status != cudaSuccess ? status : device_status();
}

cudaError_t cudaFreeHost(void* pointer) { return cudaFree(pointer); }

cudaError_t cudaMemGetInfo(std::size_t* available, std::size_t* total) {
  return with_device([&](Platform& state, Device&) {
    *available = state.heap.available(current_device);
    *total = kDeviceMemory;
    return cudaSuccess;
  });
}

// A copy to or from pageable memory may wait for its stream, and here it does.
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t size, cudaMemcpyKind kind, cudaStream_t) {
  if (size == 0) return device_status();
  std::shared_ptr<void> target, source;
  const cudaError_t status = with_device([&](Platform& state, Device&) {
    const bool any = kind == cudaMemcpyDefault;
    const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    if (!is_valid(state.heap, to, size, !to_device, any || to_device) ||
        !is_valid(state.heap, from, size, !from_device, any || from_device)) {
      state.report("a copy of " + std::to_string(size) + " bytes overruns an allocation or has the wrong direction");
      return cudaErrorInvalidValue;
    }
    target = hold(state.heap, to);
    source = hold(state.heap, from);
    return cudaSuccess;
  });
  if (status != cudaSuccess) return status;
  const cudaError_t queued = enqueue({[to, from, size, held = std::pair(target, source)] {
    std::memmove(to, from, size);
    return cudaSuccess;
  }});
  return target && source ? queued : wait_for();
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t size, cudaMemcpyKind kind) {
  const cudaError_t status = cudaMemcpyAsync(to, from, size, kind, nullptr);
  return status != cudaSuccess ? status : wait_for();
}

cudaError_t cudaMemsetAsync(void* pointer, int value, std::size_t size, cudaStream_t) {
  if (size == 0) return device_status();
  std::shared_ptr<void> target;
  const cudaError_t status = with_device([&](Platform& state, Device&) {
    target = hold(state.heap, pointer);
    return is_valid(state.heap, pointer, size, false, true) ? cudaSuccess : cudaErrorInvalidValue;
  });
  if (status != cudaSuccess) return status;
  return enqueue({[pointer, value, size, target] {
    std::memset(pointer, value, size);
    return cudaSuccess;
  }});
}

cudaError_t cudaMemset(void* pointer, int value, std::size_t size) {
  const cudaError_t status = cudaMemsetAsync(pointer, value, size, nullptr);
  return status != cudaSuccess ? status : wait_for();
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, std::size_t size, std::size_t offset,
                               cudaMemcpyKind) {
  return with_symbol(symbol, size, offset, [&](void* data) { std::memcpy(data, from, size); });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, std::size_t size, std::size_t offset, cudaMemcpyKind) {
  return with_symbol(symbol, size, offset, [&](const void* data) { std::memcpy(to, data, size); });
}
