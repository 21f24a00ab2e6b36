// What a general library makes of the same walk. It has one thread, since NTL may be built without support for more.
#pragma once

#include <string>

#include "common/campaign.hpp"
#include "host/bench/ntl_module.hpp"

namespace ecc2k::bench {

struct NtlBaseline {
  double iterations_per_second;  ///< Of processor time.
  std::string description;
};

/// Null unless this program lies in the folder of a benchmark build.
const NtlModule* find_ntl_module();

/// Needs a campaign that the cpu engine walks. Throws Error (check failed) unless its walks end where the reference's
/// do.
NtlBaseline measure_ntl(const NtlModule& module, const Campaign& campaign, double seconds);

}  // namespace ecc2k::bench
