#include "tests/emulator/machine/thread.hpp"

#include <algorithm>
#include <cstring>
#include <format>

#include "tests/emulator/machine/block.hpp"
#include "tests/emulator/machine/fault.hpp"

namespace ecc2k::emulator {
namespace {

bool permits(const Region& region, Space space, Use use) {
  const bool read_only = region.space == Space::constant || region.space == Space::parameter;
  return (space == region.space || space == Space::generic) && (use == Use::read || !read_only);
}

std::string explain_refusal(const Region* region, u64 address, u32 size) {
  if (region == nullptr) return "is outside the memory that this thread can reach";
  if (region->holds(address, size)) return std::format("is not allowed in {} memory", name_of(region->space));
  return std::format("is out of bounds, at offset {} of a {} region of {} bytes", address - region->begin,
                     name_of(region->space), region->size);
}

}  // namespace

Thread::Local::Local(Thread& thread, void* data, u64 size) : thread_(thread) {
  std::memset(data, static_cast<u8>(kGarbage), size);
  thread.locals_.push_back({Space::local, reinterpret_cast<u64>(data), size});
}

Dim3 Thread::block() const { return block_.index(); }

// The local array that holds the address, or else the last region that begins at or below it.
inline const Region* Thread::find_region(u64 address) const {
  for (const Region& local : locals_) {
    if (local.holds(address, 1)) return &local;
  }
  const auto above = std::ranges::upper_bound(launch_.regions, address, {}, &Region::begin);
  return above == launch_.regions.begin() ? nullptr : &above[-1];
}

void* Thread::locate(Space space, Use use, u64 address, u32 size, u32 line) {
  if (space == Space::generic && in_shared_window(address)) {
    space = Space::shared;
    address -= kSharedWindow;
  }
  if ((address & (size - 1)) != 0) refuse(space, use, address, size, line);
  if (space == Space::shared) {
    if (address + size > launch_.shared_size()) refuse(space, use, address, size, line);
    return block_.access_shared(rank_, use, address, size, line);
  }
  const Region* region = find_region(address);
  if (region == nullptr || !region->holds(address, size) || !permits(*region, space, use)) {
    refuse(space, use, address, size, line);
  }
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr): registers hold host addresses
}

void Thread::refuse(Space space, Use use, u64 address, u32 size, u32 line) const {
  const auto fault = [&](Fault::Kind kind, const std::string& problem) {
    return Fault(
        kind, rank_, line,
        std::format("{}-byte {} at {} address {:#x} {}", size, name_of(use), name_of(space), address, problem));
  };
  if ((address & (size - 1)) != 0) throw fault(Fault::Kind::alignment, "is misaligned");
  if (space == Space::shared) {
    throw fault(Fault::Kind::address, std::format("is out of bounds: the block has {} bytes", launch_.shared_size()));
  }
  const Region* region = find_region(address);
  // Far beyond a region's end, the address has nothing to do with it.
  const bool near = region != nullptr && address - region->begin < 2 * region->size + 4096;
  throw fault(Fault::Kind::address, explain_refusal(near ? region : nullptr, address, size));
}

u32 Thread::barrier(u32 number, bool aligned, bool vote, u32 line) {
  return block_.barrier({rank_, number, aligned, line}, vote);
}

u32 Thread::collective(Collective operation, u32 members, s64 value, u32 line) {
  return block_.collective(rank_, {operation, members, value, 0, line});
}

u32 Thread::shuffle(u32 members, u32 value, u32 source_lane, u32 line) {
  return block_.collective(rank_, {Collective::shuffle, members, value, source_lane, line});
}

u64 Thread::clock() { return block_.conflicts_so_far(rank_); }

void Thread::yield() { block_.yield(); }

void Thread::trap(u32 line) const { throw Fault(Fault::Kind::trap, rank_, line, "trap"); }

void Thread::fail_assertion(const char* condition, u32 line) const {
  throw Fault(Fault::Kind::assertion, rank_, line, std::format("assertion `{}` failed", condition));
}

}  // namespace ecc2k::emulator
