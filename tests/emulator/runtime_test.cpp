// The stand-in runtime has a real one's devices, limits and errors.

#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <thread>

#include "tests/emulator/fixture.hpp"

namespace ecc2k::emulator {
namespace {

using namespace specimens;
using Runtime = EmulatorTest;

constexpr u32 kKiB = 1024;

const void* address_of(auto* kernel) { return reinterpret_cast<const void*>(kernel); }

cudaError_t opt_in(u32 bytes) {
  return cudaFuncSetAttribute(address_of(touch_last_word), cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
}

cudaError_t launch_with_shared(u32 bytes, u32 threads = 32) {
  const Buffer<u32> out(1);
  const cudaError_t status = launch(touch_last_word, {.block = threads, .shared_bytes = bytes}, out.data(), bytes);
  EXPECT_EQ(out.read()[0], status == cudaSuccess ? bytes : 0);
  return status;
}

TEST_F(Runtime, MoreThan48KiBOfSharedMemoryNeedsTheOptIn) {
  EXPECT_EQ(launch_with_shared(48 * kKiB), cudaSuccess);
  EXPECT_EQ(launch_with_shared(48 * kKiB + 4), cudaErrorInvalidValue);
  EXPECT_NE(last_fault().find("opt in"), std::string::npos);
  EXPECT_EQ(opt_in(227 * kKiB), cudaSuccess);
  EXPECT_EQ(launch_with_shared(227 * kKiB), cudaSuccess);
}

TEST_F(Runtime, EachDeviceHasItsOwnLimitAndOptIn) {
  configure({.devices = {90, 86}});
  EXPECT_EQ(opt_in(136 * kKiB), cudaSuccess);
  ASSERT_EQ(cudaSetDevice(1), cudaSuccess);
  EXPECT_EQ(launch_with_shared(99 * kKiB), cudaErrorInvalidValue);
  EXPECT_EQ(opt_in(99 * kKiB + 4), cudaErrorInvalidValue);
  EXPECT_EQ(opt_in(99 * kKiB), cudaSuccess);
  EXPECT_EQ(launch_with_shared(99 * kKiB), cudaSuccess);
}

TEST_F(Runtime, BlocksObeyTheLaunchBound) {
  EXPECT_EQ(launch_with_shared(4, 128), cudaSuccess);
  EXPECT_EQ(launch_with_shared(4, 129), cudaErrorInvalidValue);
  EXPECT_EQ(launch_with_shared(4, 1025), cudaErrorInvalidConfiguration);
  EXPECT_EQ(launch(store_words, {.grid = 0}, 1, 1), cudaErrorInvalidConfiguration);
}

TEST_F(Runtime, KernelsAreDescribed) {
  cudaFuncAttributes attributes{};
  ASSERT_EQ(cudaFuncGetAttributes(&attributes, address_of(reverse_block)), cudaSuccess);
  EXPECT_EQ(attributes.sharedSizeBytes, 256U);
  EXPECT_EQ(attributes.ptxVersion, 80);
  EXPECT_EQ(cudaFuncGetAttributes(&attributes, address_of(opt_in)), cudaErrorInvalidDeviceFunction);

  int blocks = 0;
  ASSERT_EQ(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, address_of(touch_last_word), 128, 0), cudaSuccess);
  EXPECT_EQ(blocks, 16);
  ASSERT_EQ(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, address_of(touch_last_word), 128, 45 * kKiB),
            cudaSuccess);
  EXPECT_EQ(blocks, 4);
}

TEST_F(Runtime, DevicesAreDescribed) {
  configure({.devices = {86, 86}, .multiprocessors = 5});
  int count = 0, shared = 0;
  cudaDeviceProp first{}, second{};
  ASSERT_EQ(cudaGetDeviceCount(&count), cudaSuccess);
  ASSERT_EQ(cudaGetDeviceProperties(&first, 0), cudaSuccess);
  ASSERT_EQ(cudaGetDeviceProperties(&second, 1), cudaSuccess);
  ASSERT_EQ(cudaDeviceGetAttribute(&shared, cudaDevAttrMaxSharedMemoryPerBlockOptin, 1), cudaSuccess);
  EXPECT_EQ(count, 2);
  EXPECT_STREQ(first.name, "Emulated sm_86");
  EXPECT_EQ(first.major, 8);
  EXPECT_EQ(first.minor, 6);
  EXPECT_EQ(first.multiProcessorCount, 5);
  EXPECT_EQ(shared, 101376);
  EXPECT_NE(std::memcmp(first.uuid.bytes, second.uuid.bytes, 16), 0);
  EXPECT_EQ(cudaSetDevice(2), cudaErrorInvalidDevice);
}

TEST_F(Runtime, ThereMayBeNoDevice) {
  configure({.devices = {}});
  int count = -1;
  EXPECT_EQ(cudaGetDeviceCount(&count), cudaErrorNoDevice);
  EXPECT_EQ(count, 0);
}

TEST_F(Runtime, ADeviceOlderThanThePtxHasNoKernelImage) {
  configure({.devices = {75}});
  EXPECT_EQ(launch_with_shared(4), cudaErrorNoKernelImageForDevice);
}

TEST_F(Runtime, TheLastErrorIsKeptUntilItIsTaken) {
  EXPECT_EQ(cudaSetDevice(7), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(cudaPeekAtLastError(), cudaErrorInvalidDevice);
  EXPECT_STREQ(cudaGetErrorName(cudaGetLastError()), "cudaErrorInvalidDevice");
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST_F(Runtime, AFaultFailsItsDeviceUntilAReset) {
  configure({.devices = {90, 90}});
  EXPECT_EQ(launch(overrun_global, {}, nullptr, false), cudaErrorIllegalAddress);
  EXPECT_EQ(cudaGetLastError(), cudaErrorIllegalAddress);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  ASSERT_EQ(cudaSetDevice(1), cudaSuccess);
  EXPECT_EQ(launch_with_shared(4), cudaSuccess);
  ASSERT_EQ(cudaSetDevice(0), cudaSuccess);
  EXPECT_EQ(cudaDeviceReset(), cudaSuccess);
  EXPECT_EQ(launch_with_shared(4), cudaSuccess);
}

TEST_F(Runtime, AKernelCannotReachAnotherDevicesMemory) {
  configure({.devices = {90, 90}});
  const Buffer<u32> on_first(1);
  ASSERT_EQ(cudaSetDevice(1), cudaSuccess);
  EXPECT_EQ(launch(overrun_global, {}, on_first.data(), false), cudaErrorIllegalAddress);
}

TEST_F(Runtime, TransfersStayInsideTheirAllocations) {
  const Buffer<u8> buffer(4);
  u8 host[5] = {};
  EXPECT_EQ(cudaMemcpy(buffer.data(), host, 5, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(buffer.data(), host, 4, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemset(buffer.data() + 1, 7, 4), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFree(buffer.data() + 1), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemset(buffer.data() + 1, 7, 3), cudaSuccess);
  EXPECT_EQ(buffer.read(), (std::vector<u8>{0, 7, 7, 7}));
}

TEST_F(Runtime, MemoryIsFiniteAndStartsAsGarbage) {
  void* memory = nullptr;
  u32 word = 0;
  EXPECT_EQ(cudaMalloc(&memory, u64{1} << 40), cudaErrorMemoryAllocation);
  ASSERT_EQ(cudaMalloc(&memory, sizeof word), cudaSuccess);
  EXPECT_EQ(cudaMemcpy(&word, memory, sizeof word, cudaMemcpyDefault), cudaSuccess);
  EXPECT_EQ(word, 0xa5a5a5a5);
  EXPECT_EQ(cudaFree(memory), cudaSuccess);
}

TEST_F(Runtime, EventsTimeAStream) {
  cudaStream_t stream = nullptr;
  cudaEvent_t start = nullptr, end = nullptr;
  float milliseconds = 0;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  ASSERT_EQ(cudaEventCreate(&start), cudaSuccess);
  ASSERT_EQ(cudaEventCreate(&end), cudaSuccess);
  EXPECT_EQ(cudaEventRecord(start, stream), cudaSuccess);
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, start, end), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(launch_with_shared(4), cudaSuccess);
  EXPECT_EQ(cudaEventRecord(end, stream), cudaSuccess);
  EXPECT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, start, end), cudaSuccess);
  EXPECT_GT(milliseconds, 0);
  EXPECT_EQ(cudaEventDestroy(start), cudaSuccess);
  EXPECT_EQ(cudaEventDestroy(end), cudaSuccess);
  EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
}

TEST_F(Runtime, WorkIsDoneOnlyAsFarAsSomethingWaitsForIt) {
  const Buffer<u32> out(64);
  void* memory = nullptr;
  cudaEvent_t copied = nullptr;
  float milliseconds = 0;
  ASSERT_EQ(cudaMallocHost(&memory, sizeof(u32)), cudaSuccess);
  ASSERT_EQ(cudaEventCreate(&copied), cudaSuccess);
  const u32& pinned = *static_cast<u32*>(memory);

  EXPECT_EQ(queue_launch(reverse_block, {64}, out.data(), false), cudaSuccess);
  EXPECT_EQ(cudaMemcpyAsync(memory, out.data(), sizeof(u32), cudaMemcpyDeviceToHost, nullptr), cudaSuccess);
  EXPECT_EQ(cudaEventRecord(copied, nullptr), cudaSuccess);
  EXPECT_EQ(queue_launch(overrun_global, {}, nullptr, false), cudaSuccess);
  EXPECT_EQ(queued_kernels().size(), 2U);
  EXPECT_EQ(pinned, 0xa5a5a5a5);
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, copied, copied), cudaErrorNotReady);

  EXPECT_EQ(cudaEventSynchronize(copied), cudaSuccess);
  EXPECT_EQ(pinned, 63U);
  EXPECT_EQ(queued_kernels().size(), 1U);
  EXPECT_EQ(cudaFreeHost(memory), cudaErrorIllegalAddress);
  EXPECT_EQ(cudaEventDestroy(copied), cudaSuccess);
}

TEST_F(Runtime, ACopyReadsPinnedMemoryLateUnlessTheDeviceIsEager) {
  for (const bool eager : {false, true}) {
    configure({.eager = eager});
    const Buffer<u32> out(1);
    void* pinned = nullptr;
    ASSERT_EQ(cudaMallocHost(&pinned, sizeof(u32)), cudaSuccess);
    *static_cast<u32*>(pinned) = 1;
    EXPECT_EQ(cudaMemcpyAsync(out.data(), pinned, sizeof(u32), cudaMemcpyHostToDevice, nullptr), cudaSuccess);
    *static_cast<u32*>(pinned) = 2;
    EXPECT_EQ(out.read()[0], eager ? 1U : 2U);
    EXPECT_EQ(cudaFreeHost(pinned), cudaSuccess);
  }
}

TEST_F(Runtime, AWaitSpinsWithoutItsFlag) {
  const auto spins = [](unsigned event_flags, auto wait) {
    cudaEvent_t event = nullptr;
    EXPECT_EQ(cudaEventCreateWithFlags(&event, event_flags), cudaSuccess);
    EXPECT_EQ(cudaEventRecord(event, nullptr), cudaSuccess);
    const Waits before = waits();
    wait(event);
    EXPECT_EQ(waits().spinning + waits().blocking, before.spinning + before.blocking + 1);
    EXPECT_EQ(cudaEventDestroy(event), cudaSuccess);
    return waits().spinning > before.spinning;
  };
  const auto for_device = [](cudaEvent_t) { return cudaDeviceSynchronize(); };
  EXPECT_TRUE(spins(cudaEventDefault, cudaEventSynchronize));
  EXPECT_FALSE(spins(cudaEventBlockingSync, cudaEventSynchronize));
  EXPECT_TRUE(spins(cudaEventBlockingSync, cudaEventQuery));
  EXPECT_TRUE(spins(cudaEventBlockingSync, for_device));
  ASSERT_EQ(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync), cudaSuccess);
  EXPECT_FALSE(spins(cudaEventDefault, for_device));
}

TEST_F(Runtime, HostThreadsDriveTheirOwnDevices) {
  configure({.devices = {86, 90, 120}});
  const auto drive = [](int device) {
    ASSERT_EQ(cudaSetDevice(device), cudaSuccess);
    for (int round = 0; round < 100; ++round) {
      const Buffer<u32> out(64);
      ASSERT_EQ(launch(reverse_block, {64}, out.data(), false), cudaSuccess);
      ASSERT_EQ(out.read()[0], 63U);
    }
  };
  {
    const std::jthread first(drive, 0), second(drive, 1), third(drive, 2);
  }
  EXPECT_EQ(statistics("reverse_block").launches, 300U);
}

// Settings as they are read with one variable changed.
Settings settings_with(const char* name, const char* value) {
  struct Restore {
    const char* name;
    std::string value;
    ~Restore() { setenv(name, value.c_str(), 1); }
  };
  const char* old = std::getenv(name);
  const Restore restore{name, old == nullptr ? "" : old};
  setenv(name, value, 1);
  return Settings::from_environment();
}

TEST_F(Runtime, SettingsComeFromTheEnvironment) {
  EXPECT_EQ(settings_with("ECC2K_EMULATED_DEVICES", "").devices, std::vector{90});
  EXPECT_EQ(settings_with("ECC2K_EMULATED_DEVICES", "86,120").devices, (std::vector{86, 120}));
  EXPECT_TRUE(settings_with("ECC2K_EMULATED_DEVICES", "none").devices.empty());
  EXPECT_EQ(settings_with("ECC2K_EMULATED_SMS", "7").multiprocessors, 7);
  EXPECT_FALSE(settings_with("ECC2K_EMULATED_CHECKS", "0").checks);
}

TEST_F(Runtime, BadSettingsAreRefused) {
  EXPECT_THROW(settings_with("ECC2K_EMULATED_DEVICES", "sm_90"), std::invalid_argument);
  EXPECT_THROW(settings_with("ECC2K_EMULATED_SMS", "0"), std::invalid_argument);
  EXPECT_THROW(settings_with("ECC2K_EMULATED_CHECKS", "off"), std::invalid_argument);
  EXPECT_THROW(configure({.devices = {91}}), std::invalid_argument);
}

}  // namespace
}  // namespace ecc2k::emulator
