#include <iostream>

#include "host/commands/commands.hpp"
#include "host/profile/measure.hpp"
#include "host/profile/tables.hpp"

namespace ecc2k {
namespace {

/// The paper's, so that the rows compare.
constexpr int kProfiledBatch = 128;
constexpr int kDefaultRuns = 20;

EngineChoice choose_engine(EngineRequest request) {
  if (request.name == "reference") {
    throw Error(ExitCode::kBadInput, "the reference engine has no probes; profile a GPU engine or cpu");
  }
  // Threads that share a core would slow each other's readings.
  if (!request.threads) request.threads = 1;
  request.default_batch = kProfiledBatch;
  return EngineChoice::from(request, fast::kProbedDegree);
}

}  // namespace

ExitCode profile_command(const ProfileOptions& options) {
  const int runs = options.runs.value_or(kDefaultRuns);
  std::optional<profile::Baseline> baseline;
  if (options.compare) baseline.emplace(*options.compare);
  const EngineChoice choice = choose_engine(options.engine);
  if (baseline) baseline->require_engine(choice.name());

  const profile::Profile measured = profile::measure(choice, runs);
  profile::Json document = profile::to_document(measured);
  const auto changes = baseline ? baseline->changes(document) : std::vector<profile::Change>();
  if (options.json) {
    if (baseline) document["changes"] = profile::Json::array();
    for (const profile::Change& change : changes) {
      document["changes"].push_back(
          {{"subject", change.subject}, {"figure", change.figure}, {"before", change.before}, {"after", change.after}});
    }
    std::cout << document.dump(2, ' ', false, profile::Json::error_handler_t::replace) << '\n';
    return ExitCode::kDone;
  }
  std::cout << (options.csv ? profile::to_csv(document) : profile::to_tables(measured));
  if (baseline) (options.csv ? std::cerr : std::cout) << '\n' << profile::to_table(changes, *baseline, measured);
  return ExitCode::kDone;
}

}  // namespace ecc2k
