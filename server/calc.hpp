// `ecc2k-server calc`: the reference arithmetic on any binary curve (docs/calc.md).
#pragma once

#include <span>
#include <string>

#include "common/error.hpp"

namespace ecc2k::server {

/// Prints one line. `instance` is a built-in name or a curve file, and the operands are as they were typed.
ExitCode calc_command(const std::string& instance, const std::string& operation, std::span<const std::string> operands);

/// The operations and their operands, for --help.
std::string calc_help();

}  // namespace ecc2k::server
