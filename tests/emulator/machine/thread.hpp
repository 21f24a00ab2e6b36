#pragma once

#include <vector>

#include "tests/emulator/machine/launch.hpp"

namespace ecc2k::emulator {

class Block;

// All that translated code sees of the machine. `line` is always the instruction's line in the PTX, for a Fault to
// cite.
class Thread {
 public:
  // Thrown by `exit`, which ends the thread from any depth of calls.
  struct Exit {};

  // Makes an array on the fiber's stack addressable as local memory while its function runs.
  class Local {
   public:
    Local(Thread& thread, void* data, u64 size);
    Local(const Local&) = delete;
    ~Local() { thread_.locals_.pop_back(); }

   private:
    Thread& thread_;
  };

  Thread(const Launch& launch, Block& block, u32 rank)
      : launch_(launch), block_(block), rank_(rank), index_(launch.block_size.at(rank)) {}

  Dim3 index() const { return index_; }
  Dim3 block() const;
  Dim3 block_size() const { return launch_.block_size; }
  Dim3 grid_size() const { return launch_.grid_size; }
  u32 lane() const { return rank_ % kWarpSize; }
  u32 warp() const { return rank_ / kWarpSize; }
  u32 dynamic_shared() const { return launch_.dynamic_shared(); }
  u32 dynamic_shared_size() const { return launch_.dynamic_shared_size; }

  // Checks an access of `size` bytes, a power of two, and returns where they are on the host.
  void* locate(Space space, Use use, u64 address, u32 size, u32 line);

  // Waits for the whole block and returns how many threads voted true.
  u32 barrier(u32 number, bool aligned, bool vote, u32 line);
  // These wait for the lanes in `members`.
  u32 collective(Collective operation, u32 members, s64 value, u32 line);
  u32 shuffle(u32 members, u32 value, u32 source_lane, u32 line);
  // There is no time here, so the clock counts bank conflicts. It waits for the whole warp.
  u64 clock();
  // Lets the other threads run, so that a polling loop ends.
  void yield();

  [[noreturn]] void trap(u32 line) const;
  [[noreturn]] void fail_assertion(const char* condition, u32 line) const;

 private:
  const Region* find_region(u64 address) const;
  // Throws the Fault for an access that `locate` does not allow. Its strings would slow every access down.
  [[noreturn, gnu::noinline]] void refuse(Space space, Use use, u64 address, u32 size, u32 line) const;

  const Launch& launch_;
  Block& block_;
  u32 rank_;
  Dim3 index_;
  std::vector<Region> locals_;
};

}  // namespace ecc2k::emulator
