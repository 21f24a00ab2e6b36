#include "host/daemon/node.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/log.hpp"
#include "common/text.hpp"

namespace ecc2k {
namespace {

/// Every GPU engine walks it.
constexpr int kChallengeDegree = 131;

/// An index, or as much of a UUID as tells it from the others.
int find_card(const kernels::DeviceList& list, std::string_view name) {
  const std::string wanted = lower_case(name);
  const bool is_index = !wanted.empty() && wanted.find_first_not_of("0123456789") == std::string::npos;
  if (!is_index && !(wanted.starts_with("gpu-") && wanted.size() > 4)) {
    throw Error(ExitCode::kBadInput,
                std::format("--devices takes all, or indices and UUIDs such as 0,GPU-8f3a, not '{}'", name));
  }
  std::vector<int> found;
  for (const kernels::Device& device : list.devices) {
    if (is_index ? std::cmp_equal(device.index, parse_decimal(wanted, "--devices", 1023))
                 : lower_case(device.uuid).starts_with(wanted)) {
      found.push_back(device.index);
    }
  }
  if (found.size() > 1) throw Error(ExitCode::kBadInput, std::format("--devices: '{}' fits several GPUs", name));
  if (found.empty()) {
    throw Error(ExitCode::kNoDevice, list.devices.empty()
                                         ? "there is no usable GPU: " + list.why_none
                                         : std::format("there is no GPU {}; see `ecc2k devices`", name));
  }
  return found.front();
}

}  // namespace

Node::Node(EngineRequest request, const std::string& devices) : request_(std::move(request)) {
  const bool on_cpu = request_.name == "cpu" || request_.name == "reference" || request_.instruction_set != "auto";
  // A request for some card is checked as one for the first.
  if (!devices.empty() && on_cpu) request_.device = 0;
  const kernels::DeviceList list = on_cpu ? kernels::DeviceList{} : kernels::find_devices();

  named_ = !on_cpu && !devices.empty() && lower_case(trim(devices)) != "all";
  if (named_) {
    for (const std::string_view name : split(devices, ',')) {
      const int card = find_card(list, trim(name));
      if (std::ranges::count(cards_, card) > 0)
        throw Error(ExitCode::kBadInput, std::format("--devices names GPU {} twice", card));
      cards_.push_back(card);
    }
  } else {
    for (const kernels::Device& device : list.devices) cards_.push_back(device.index);
    if (!devices.empty() && cards_.empty()) request_.device = 0;
  }

  if (cards_.empty()) {
    check_request(request_);
  } else {
    EngineRequest untuned = request_;
    untuned.tuner.reset();
    try_cards(untuned, kChallengeDegree, 0);
  }
}

std::vector<EngineChoice> Node::choices(int m, double iterations) const {
  const bool for_cpu_alone = !any_gpu_engine_walks(m);
  if (cards_.empty() || (for_cpu_alone && !named_)) return {EngineChoice::from(request_, m, iterations)};
  auto [usable, reasons] = try_cards(request_, m, iterations);
  for (const std::string& reason : reasons) log::warn("Leaving a card out: {}", reason);
  return usable;
}

std::pair<std::vector<EngineChoice>, std::vector<std::string>> Node::try_cards(EngineRequest request, int m,
                                                                               double iterations) const {
  std::vector<EngineChoice> usable;
  std::vector<std::string> reasons;
  for (const int card : cards_) {
    request.device = card;
    try {
      usable.push_back(EngineChoice::from(request, m, iterations));
    } catch (const Error& error) {
      if (named_ || error.code() != ExitCode::kNoDevice || (usable.empty() && card == cards_.back())) throw;
      const std::string_view message = error.what();
      reasons.emplace_back(message.substr(message.find(": ") + 2));
    }
  }
  return {usable, reasons};
}

}  // namespace ecc2k
