// The commands that need no database. Results go to standard output, and all else to standard error.
#pragma once

#include <optional>

#include "common/campaign.hpp"
#include "common/error.hpp"

namespace ecc2k::server {

ExitCode check_command(const Instance& instance, std::optional<int> cutoff);
/// Without a k it draws one.
ExitCode plant_command(const Instance& instance, const std::optional<Integer>& k);
ExitCode replay_command(const Campaign& campaign, Seed seed);
ExitCode resolve_command(const Campaign& campaign, Seed first, Seed second);
/// What `calc INSTANCE mul K` prints, for a caller that has the instance already.
ExitCode multiply_command(const Instance& instance, const Integer& k);

}  // namespace ecc2k::server
