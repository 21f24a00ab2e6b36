#pragma once

#include <ctime>

namespace ecc2k::bench {

/// What all threads of this process have used so far.
inline double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

}  // namespace ecc2k::bench
