#pragma once

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <type_traits>
#include <vector>

#include "tests/emulator/emulator.hpp"
#include "tests/emulator/specimens/specimens.hpp"

namespace ecc2k::emulator {

// Gives each test a fresh sm_90 with the checks on, whatever the environment says.
class EmulatorTest : public testing::Test {
  ScopedSettings settings_;
};

template <class T>
class Buffer {
 public:
  explicit Buffer(const std::vector<T>& values) : size_(values.size()) {
    EXPECT_EQ(cudaMalloc(&data_, size_ * sizeof(T)), cudaSuccess);
    EXPECT_EQ(cudaMemcpy(data_, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice), cudaSuccess);
  }
  explicit Buffer(std::size_t size) : Buffer(std::vector<T>(size)) {}
  Buffer(const Buffer&) = delete;
  ~Buffer() { EXPECT_EQ(cudaFree(data_), cudaDeviceSynchronize()); }

  T* data() const { return static_cast<T*>(data_); }

  std::vector<T> read() const {
    std::vector<T> values(size_);
    EXPECT_EQ(cudaMemcpy(values.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost), cudaSuccess);
    return values;
  }

 private:
  void* data_ = nullptr;
  std::size_t size_;
};

struct Shape {
  dim3 block = 1;
  dim3 grid = 1;
  std::size_t shared_bytes = 0;
};

template <class... Parameters>
cudaError_t queue_launch(void (*kernel)(Parameters...), const Shape& shape,
                         std::type_identity_t<Parameters>... arguments) {
  void* addresses[] = {static_cast<void*>(&arguments)...};
  return cudaLaunchKernel(reinterpret_cast<const void*>(kernel), shape.grid, shape.block, addresses, shape.shared_bytes,
                          nullptr);
}

// Also waits for the kernel, and returns its fault.
template <class... Parameters>
cudaError_t launch(void (*kernel)(Parameters...), const Shape& shape, std::type_identity_t<Parameters>... arguments) {
  const cudaError_t status = queue_launch(kernel, shape, arguments...);
  return status != cudaSuccess ? status : cudaDeviceSynchronize();
}

}  // namespace ecc2k::emulator
