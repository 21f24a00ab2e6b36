#include "host/cpu/instruction_set.hpp"

#include <format>

#include "common/error.hpp"

namespace ecc2k::cpu {

std::span<const InstructionSet> instruction_sets() {
  static const InstructionSet sets[] = {
#ifdef __x86_64__
      {"avx512",
       __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("vpclmulqdq"),
       avx512_routines},
      {"avx2", __builtin_cpu_supports("avx2") && __builtin_cpu_supports("vpclmulqdq"), avx2_routines},
      {"pclmul", __builtin_cpu_supports("pclmul") != 0, pclmul_routines},
#endif
      {"portable", true, portable_routines}};
  return sets;
}

const InstructionSet& choose_instruction_set(std::string_view name) {
  std::string names = "auto";
  for (const InstructionSet& set : instruction_sets()) {
    if (set.available && (name == "auto" || name == set.name)) return set;
    if (name == set.name) throw Error(ExitCode::kNoDevice, std::format("this processor cannot run {} code", name));
    names += std::format(", {}", set.name);
  }
  throw Error(ExitCode::kBadInput, std::format("there is no instruction set '{}'; choose from {}", name, names));
}

}  // namespace ecc2k::cpu
