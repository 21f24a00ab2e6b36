// What every engine must do. A test program instantiates the suite with the engines that it has.
#pragma once

#include <gtest/gtest.h>

#include <optional>

#include "host/engine_choice.hpp"

namespace ecc2k {

class EngineContract : public testing::TestWithParam<EngineRequest> {
 protected:
  /// Skips the test if this machine lacks the hardware.
  void SetUp() override;

  bool supports(const Campaign& campaign) const { return choice_->supports(campaign.instance().m()); }
  /// The smallest instance that the engine walks, and a cutoff that ends a walk there within some tens of steps.
  std::pair<const char*, int> smallest() const {
    return choice_->supports(41) ? std::pair("practice-39", 14) : std::pair("practice-53", 34);
  }
  std::unique_ptr<Engine> make(const Campaign& campaign, std::size_t max_walks = 64) const {
    return choice_->make(campaign, max_walks);
  }

 private:
  std::optional<EngineChoice> choice_;
};

inline std::string engine_name(const testing::TestParamInfo<EngineRequest>& test) {
  std::string name = test.param.name == "cpu" ? test.param.instruction_set : test.param.name;
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace ecc2k
