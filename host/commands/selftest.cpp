#include <algorithm>
#include <format>
#include <iostream>

#include "common/instance_file.hpp"
#include "host/commands/commands.hpp"
#include "host/self_test.hpp"

namespace ecc2k {

ExitCode selftest_command(const EngineRequest& request) {
  const std::vector<EngineChoice> choices = all_choices(request);
  std::vector<Campaign> campaigns;
  for (const std::string& name : known_answer_instances()) campaigns.emplace_back(load_instance(name));

  ExitCode result = ExitCode::kDone;
  for (const EngineChoice& choice : choices) {
    try {
      int count = 0;
      for (const Campaign& campaign : campaigns) {
        if (!choice.supports(campaign.instance().m())) continue;
        self_test(choice, campaign);
        ++count;
      }
      std::cout << std::format("passed   {}, on {} instances\n", choice.label(), count) << std::flush;
    } catch (const Error& error) {
      std::cout << std::format("FAILED   {}: {}\n", choice.label(), error.what()) << std::flush;
      result = ExitCode::kCheckFailed;
    }
  }
  std::vector<std::string_view> gpu_engines = gpu_engine_names();
  std::ranges::sort(gpu_engines);
  for (const std::string_view engine : gpu_engines) {
    if (request.name != "auto" || std::ranges::count(choices, engine, &EngineChoice::name) > 0) continue;
    std::cout << std::format("skipped  {}; see `ecc2k devices`\n", engine);
  }
  return result;
}

}  // namespace ecc2k
