#pragma once

#include <string>
#include <vector>

#include "host/engine_choice.hpp"

namespace ecc2k {

/// The devices of this machine that a daemon is to drive.
class Node {
 public:
  /// `devices` is "all", or indices and UUIDs with commas between them, or empty for all GPUs or else the CPU.
  /// Throws Error for all that is wrong whatever the field: bad input, or no device.
  Node(EngineRequest request, const std::string& devices);

  /// One for each device. Where there are GPUs, the CPU never stands in for ones that cannot be used: that is an Error
  /// (no device), unless others can, and none was named. Cards are tuned as by EngineChoice::from.
  std::vector<EngineChoice> choices(int m, double iterations = kEndlessJob) const;

 private:
  /// The choices, and the reasons for which other cards have none.
  std::pair<std::vector<EngineChoice>, std::vector<std::string>> try_cards(EngineRequest request, int m,
                                                                           double iterations) const;

  EngineRequest request_;
  std::vector<int> cards_;
  bool named_ = false;
};

}  // namespace ecc2k
