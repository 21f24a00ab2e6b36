// The rows of each engine's profile.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "common/fast/probe.hpp"

namespace ecc2k::profile {

enum class RowKind {
  kWhole,
  kPart,      ///< The parts do not overlap, and together they are nearly the whole.
  kSubtotal,  ///< Time that the parts have counted already.
};

/// From Table 1 of "ECC2K-130 on NVIDIA GPUs" by Bernstein et al.: one 8-lane core of a GTX 295, at batch 128.
struct PaperFigures {
  std::optional<double> calls_per_iteration;
  double cycles_per_iteration;
};

struct RowPlan {
  std::string_view name;
  RowKind kind;
  fast::Operations operations;  ///< None for something of the paper's that the engine does without.
  std::optional<PaperFigures> paper;
};

/// The whole comes first. `engine` is any but the reference.
std::span<const RowPlan> rows_of(std::string_view engine);

}  // namespace ecc2k::profile
