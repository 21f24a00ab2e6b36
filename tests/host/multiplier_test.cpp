#include "host/cpu/multiplier.hpp"

#include <gtest/gtest.h>
#include <ucontext.h>

#include <atomic>
#include <bit>
#include <csignal>
#include <vector>

namespace ecc2k::cpu {
namespace {

TEST(Multiplier, ThePortableCodeHasNone) {
  const InstructionSet& portable = choose_instruction_set("portable");
  EXPECT_EQ(products_per_iteration(portable, 131), std::nullopt);
  EXPECT_EQ(bare_products_per_second(portable, 0), std::nullopt);
}

// Instrumented code makes a product anew for each of its halves.
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)

/// The products that an instruction makes. PCLMULQDQ is opcode 44 of map 3, and makes one for every 128 bits.
int products_of(const std::uint8_t* code) {
  if (code[0] == 0x62) return (code[1] & 7) == 3 && code[4] == 0x44 ? 1 << (code[3] >> 5 & 3) : 0;   // EVEX
  if (code[0] == 0xc4) return (code[1] & 31) == 3 && code[3] == 0x44 ? 1 << (code[2] >> 2 & 1) : 0;  // VEX
  if (code[0] != 0x66) return 0;
  code += code[1] >> 4 == 4 ? 2 : 1;  // REX
  return code[0] == 0x0f && code[1] == 0x3a && code[2] == 0x44 ? 1 : 0;
}

std::atomic<int> traced_products;

/// While the trap flag is set, the processor raises SIGTRAP after each instruction.
[[gnu::noinline]] void toggle_trap_flag() { asm volatile("pushfq; xorq $0x100, (%%rsp); popfq" : : : "memory", "cc"); }

/// The products that the processor executes in a job.
template <class Job>
int trace_products(Job job) {
  struct sigaction tracer = {};
  struct sigaction previous = {};
  tracer.sa_flags = SA_SIGINFO;
  tracer.sa_sigaction = [](int, siginfo_t*, void* context) {
    const greg_t next = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
    traced_products += products_of(std::bit_cast<const std::uint8_t*>(next));
  };
  traced_products = 0;
  sigaction(SIGTRAP, &tracer, &previous);
  toggle_trap_flag();
  job();
  toggle_trap_flag();
  sigaction(SIGTRAP, &previous, nullptr);
  return traced_products;
}

TEST(Multiplier, CountsTheProductsThatTheProcessorExecutes) {
  if (choose_instruction_set("auto").name == "portable") GTEST_SKIP() << "this processor has no multiplier";
  for (const InstructionSet& set : instruction_sets()) {
    if (!set.available || set.name == "portable") continue;
    for (const int m : kDegrees) {
      const Routines routines = set.routines(m);
      std::vector<Bundle> bundles(2);
      const std::uint64_t a[3] = {};
      // Both have one inversion, so they differ by the steps of one bundle.
      const int one = trace_products([&] { routines.add(bundles.data(), 1, a, {}); });
      const int two = trace_products([&] { routines.add(bundles.data(), 2, a, {}); });
      EXPECT_EQ(two - one, kBundleSlots * products_per_iteration(set, m).value()) << set.name << ", m = " << m;
    }
  }
}

#endif

}  // namespace
}  // namespace ecc2k::cpu
