#pragma once

#include <array>
#include <boost/unordered_map.hpp>
#include <vector>

#include "tests/emulator/machine/types.hpp"

namespace ecc2k::emulator {

// Counts bank conflicts. The lanes of a warp run one after another here, so it puts their accesses back together: the
// nth that each lane makes from one PTX line, during one turn of the warp, form one request.
class BankCounter {
 public:
  void access(u32 lane, u32 address, u32 size, u32 line);
  // Call when every ready lane of the warp has run once.
  void end_turn();

  u64 requests() const { return requests_; }
  // The passes through the banks beyond the fewest that requests of their widths could take.
  u64 conflicts() const { return conflicts_; }

 private:
  struct Request {
    u32 size, lanes = 0;
    std::array<u32, kWarpSize> addresses;
  };

  struct Line {
    std::vector<Request> requests;
    u32 lane = 0, next = 0;  // the lane that was here last, and the request its next access joins
  };

  static u32 conflicts_of(const Request& request);

  boost::unordered_map<u32, Line> lines_;  // the standard map would divide at every access
  std::vector<Line*> visited_;
  u64 requests_ = 0, conflicts_ = 0;
};

}  // namespace ecc2k::emulator
