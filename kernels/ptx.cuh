// All inline PTX.
#pragma once

#include <cstdint>

namespace ecc2k::ptx {

/// The halves of the carry-less product a·b, XOR c. Neither a nor b may be a compile-time 0 or 1: ptxas then folds
/// the product wrongly, and leaves a register that is read but never written.
__device__ __forceinline__ std::uint64_t clmad_low(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  std::uint64_t d;
  asm("clmad.lo.u64 %0, %1, %2, %3;" : "=l"(d) : "l"(a), "l"(b), "l"(c));
  return d;
}

__device__ __forceinline__ std::uint64_t clmad_high(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  std::uint64_t d;
  asm("clmad.hi.u64 %0, %1, %2, %3;" : "=l"(d) : "l"(a), "l"(b), "l"(c));
  return d;
}

/// Any function of three words. Its table is that function of kA, kB and kC.
template <int Table>
__device__ __forceinline__ std::uint32_t lop3(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
  std::uint32_t d;
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(d) : "r"(a), "r"(b), "r"(c), "n"(Table & 0xff));
  return d;
}

/// Four words of shared memory in one access. Left to itself, the compiler splits some into parts whose banks conflict.
__device__ __forceinline__ void load_shared_quad(const std::uint32_t* from, std::uint32_t* words) {
  asm volatile("ld.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
               : "r"(static_cast<std::uint32_t>(__cvta_generic_to_shared(from)))
               : "memory");
}

__device__ __forceinline__ void store_shared_quad(std::uint32_t* to, const std::uint32_t* words) {
  asm volatile("st.shared.v4.u32 [%0], {%1, %2, %3, %4};"
               :
               : "r"(static_cast<std::uint32_t>(__cvta_generic_to_shared(to))), "r"(words[0]), "r"(words[1]),
                 "r"(words[2]), "r"(words[3])
               : "memory");
}

/// A copy that stays in the branch where it is written. The compiler would turn plain ones into selections.
__device__ __forceinline__ std::uint64_t copy(std::uint64_t a) {
  std::uint64_t d;
  asm volatile("mov.u64 %0, %1;" : "=l"(d) : "l"(a));
  return d;
}

/// The SM's cycle counter.
__device__ __forceinline__ std::uint64_t clock() {
  std::uint64_t ticks;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(ticks) : : "memory");
  return ticks;
}

/// Has a word computed before any later reading of the clock. It adds no instruction.
__device__ __forceinline__ void pin(std::uint32_t word) { asm volatile("" : : "r"(word)); }

constexpr int kA = 0xf0;
constexpr int kB = 0xcc;
constexpr int kC = 0xaa;

}  // namespace ecc2k::ptx
