// Transfers that take their turn in a device's queue. A copy with pageable memory may wait for all that is queued, so
// these go through pinned memory.
#pragma once

#include <algorithm>
#include <span>
#include <stdexcept>

#include "kernels/device_array.hpp"
#include "kernels/event.hpp"

namespace ecc2k::kernels {

/// Owns host memory that kernels can reach at the same address.
template <class T>
  requires std::is_trivially_copyable_v<T>
class PinnedArray {
 public:
  explicit PinnedArray(std::size_t size) { check(cudaMallocHost(&data_, size * sizeof(T)), "pinning host memory"); }
  PinnedArray(const PinnedArray&) = delete;
  PinnedArray& operator=(const PinnedArray&) = delete;
  ~PinnedArray() {
    if (cudaFreeHost(data_) != cudaSuccess) cudaGetLastError();
  }

  T* data() const { return static_cast<T*>(data_); }

  /// Queues a copy from device memory.
  void fetch(const T* from, std::size_t count) {
    check(cudaMemcpyAsync(data_, from, count * sizeof(T), cudaMemcpyDeviceToHost, nullptr), "copying from the device");
  }

 private:
  void* data_ = nullptr;
};

/// A device array with a pinned twin.
template <class T>
class Staging {
 public:
  explicit Staging(std::size_t size) : size_(size), host_(size), device_(size) {}

  std::size_t size() const { return size_; }
  T* on_device() const { return device_.data(); }

  /// Queues a copy to the device. It waits only until the copy before has left the pinned memory.
  void send(std::span<const T> values) {
    require(values.size());
    copied_.wait("copying to the device");
    std::ranges::copy(values, host_.data());
    check(cudaMemcpyAsync(on_device(), host_.data(), values.size_bytes(), cudaMemcpyHostToDevice, nullptr),
          "copying to the device");
    copied_.record();
  }

  /// Waits for all that is queued. The values last until the next call of either function.
  std::span<const T> receive(std::size_t count) {
    require(count);
    host_.fetch(on_device(), count);
    copied_.record();
    copied_.wait("copying from the device");
    return {host_.data(), count};
  }

 private:
  void require(std::size_t count) const {
    if (count > size_) throw std::length_error("a copy is longer than its device array");
  }

  std::size_t size_;
  PinnedArray<T> host_;
  DeviceArray<T> device_;
  Event copied_;
};

}  // namespace ecc2k::kernels
