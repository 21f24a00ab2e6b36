// What `ecc2k bench` has found, for people and for programs.
#pragma once

#include <optional>
#include <string>

#include "host/bench/limit.hpp"
#include "host/bench/ntl_baseline.hpp"
#include "host/bench/rate.hpp"

namespace ecc2k::bench {

struct Result {
  enum class Hardware { kCpu, kGpu, kEmulator };

  std::string engine;
  Hardware hardware;
  Rate rate;
  std::optional<Limit> limit;
  std::optional<NtlBaseline> baseline;
};

std::string to_text(const Campaign& campaign, const Result& result);
/// A figure that was not measured is null.
std::string to_json(const Campaign& campaign, const Result& result);

}  // namespace ecc2k::bench
