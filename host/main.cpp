#include "common/command_line.hpp"
#include "host/commands/commands.hpp"
#include "host/commands/node_commands.hpp"
#include "host/settings.hpp"
#include "host/tuning/tuner.hpp"

namespace ecc2k {
namespace {

constexpr int kMostThreads = 4096;
constexpr int kMostRuns = 1000;
/// Months of work for the largest node.
constexpr std::uint64_t kMostExportedSeeds = std::uint64_t{1} << 36;

std::shared_ptr<tuning::Tuner> add_tuner(CLI::App& command) {
  auto tuner = std::make_shared<tuning::Tuner>();
  const auto read = [tuner](const std::string& path) {
    if (path.empty()) throw Error(ExitCode::kBadInput, "--cache-dir is empty; give it a folder, or leave it out");
    tuner->options.cache_directory = path;
  };
  command.add_option_function<std::string>("--cache-dir", read, "Where tunings are kept (default: ~/.cache/ecc2k)")
      ->type_name("D");
  return tuner;
}

void add_name_and_threads(CLI::App& command, EngineRequest& request) {
  command.add_option("--engine", request.name, "auto (the default), " + list_engines())->type_name("E");
  add_decimal_option(command, "--threads", request.threads, kMostThreads,
                     "Threads of the cpu engine (default: all; 1 in a profile)", 1);
}

void add_device_option(CLI::App& command, EngineRequest& request) {
  add_decimal_option(command, "--device", request.device, 1023, "The GPU, by its index in `ecc2k devices`");
}

/// All but the choice of GPUs.
void add_engine_kind_options(CLI::App& command, EngineRequest& request) {
  add_name_and_threads(command, request);
  add_decimal_option(
      command, "--batch", request.batch, kernels::kLargestBatch,
      "For the bitsliced engine: the groups of 32 walks that share an inversion (default: 32; 128 in a profile)", 1);
  command
      .add_option("--instruction-set", request.instruction_set, "For the cpu engine: one that `ecc2k devices` lists")
      ->type_name("SET");
}

void add_engine_options(CLI::App& command, EngineRequest& request) {
  add_engine_kind_options(command, request);
  add_device_option(command, request);
  request.tuner = add_tuner(command);
}

/// Returns --seeds.
CLI::Option* add_walk_options(CLI::App& command, WalkOptions& options) {
  add_instance_argument(command, options.instance)->required();
  add_engine_options(command, options.engine);
  add_cutoff_option(command, options.cutoff);
  add_decimal_option(command, "--max-steps", options.max_steps, kLargestStepLimit,
                     "Abandon a walk after so many steps (default: 20 mean lengths)");
  const auto read = [&options](const std::string& text) { options.seeds = parse_seed_range(text); };
  return command.add_option_function<std::string>("--seeds", read, "The seeds to walk, in hexadecimal")
      ->type_name("FIRST-LAST");
}

template <class Seconds>
CLI::Option* add_duration_option(CLI::App& command, const std::string& name, Seconds& seconds,
                                 const std::string& description) {
  const auto read = [&seconds, name](const std::string& text) { seconds = parse_duration(text, name); };
  return command.add_option_function<std::string>(name, read, description)->type_name("TIME");
}

void add_server_options(CLI::App& command, ServerOptions& server) {
  command
      .add_option("--config", "A TOML file of `run`'s options. Flags come first, then variables such as ECC2K_SERVER")
      ->type_name("F");
  command.add_option("--server", server.url, "The server, such as http://127.0.0.1:8130")->type_name("URL");
  command.add_option("--token-file", server.token_file, "A file with the server's token")->type_name("F");
  command.add_option("--ca-file", server.ca_file, "For https: certificates to trust in place of the system's")
      ->type_name("F");
  const auto choose = [](const std::string& format) {
    if (format != "plain" && format != "json") throw Error(ExitCode::kBadInput, "--log-format must be plain or json");
    if (format == "json") log::use_json();
  };
  command.add_option_function<std::string>("--log-format", choose, "plain (the default) or json")->type_name("FORMAT");
}

void add_run_options(CLI::App& run, RunOptions& options) {
  add_server_options(run, options.server);
  run.add_option("--lease", options.lease, "Walk what `ecc2k lease` exported; it needs no server")->type_name("F");
  run.add_option("--state-dir", options.state_directory, "Where walks are saved (default: under ~/.local/state/ecc2k)")
      ->type_name("D");
  add_duration_option(run, "--max-time", options.max_seconds, "Save and exit 75 after this long, such as 90s or 12h");
  add_duration_option(run, "--save-every", options.daemon.save_seconds, "The time between checkpoints (default: 60s)");
  add_engine_kind_options(run, options.engine);
  run.add_option("--devices,--device", options.devices, "GPUs by index or UUID, such as 0,2 (default: all)")
      ->type_name("LIST");
  options.engine.tuner = add_tuner(run);
  run.add_flag("--desktop", options.daemon.desktop, "Keep launches under 50 ms, for a GPU that drives a display");
  add_decimal_option(run, "--max-temperature", options.daemon.limits.celsius, 200,
                     "Pause a GPU above so many °C (default: 90)");
  add_decimal_option(run, "--max-power", options.daemon.limits.watts, 100'000, "Pause a GPU while it draws more watts");
  add_duration_option(run, "--stall-time", options.daemon.stall_seconds,
                      "Give up on a device that is silent this long (default: 60s)");
}

/// Gives the options that have no flag their values from the environment or the file. One file serves every command, so
/// its names are those of `run`.
void apply_settings(CLI::App& command, const CLI::App& run) {
  std::set<std::string> names;
  for (const CLI::Option* option : run.get_options()) names.insert(option->get_lnames().front());
  names.erase("help");
  names.erase("config");

  std::optional<std::filesystem::path> file;
  if (const auto variable = Settings::from_environment("config")) file = variable->text;
  if (command.count("--config") > 0) file = command["--config"]->as<std::string>();
  const Settings settings(file, names);
  for (const std::string& name : names) {
    CLI::Option* option = command.get_option_no_throw("--" + name);
    const auto value = settings.find(name);
    if (option == nullptr || option->count() > 0 || !value) continue;
    try {
      option->add_result(value->text)->run_callback();
    } catch (const std::runtime_error& error) {
      throw Error(ExitCode::kBadInput, std::format("{}: {}", value->source, error.what()));
    }
  }
}

int run_client(int count, char** arguments) {
  CommandLine program("ecc2k", "Walks for discrete logarithms on Koblitz curves, alone or for an ecc2k-server.");

  WalkOptions search;
  add_walk_options(program.add("solve", "Find a logarithm on this machine", [&] { return solve_command(search); }),
                   search);
  WalkOptions walks;
  add_walk_options(program.add("walk", "Print where some seeds' walks end", [&] { return walk_command(walks); }), walks)
      ->required();

  RunOptions daemon;
  CLI::App& run = program.add("run", "Walk for a server until it is solved", [&] { return run_command(daemon); });
  add_run_options(run, daemon);

  LeaseOptions leasing;
  CLI::App& lease =
      program.add("lease", "Export seeds for a node without a network", [&] { return lease_command(leasing); });
  add_server_options(lease, leasing.server);
  add_decimal_option(lease, "--seeds", leasing.seeds, kMostExportedSeeds, "How many", std::uint64_t{1})->required();
  lease.add_option("--output", leasing.output, "The file to write, for `run --lease`")->type_name("F")->required();

  UploadOptions uploading;
  CLI::App& upload = program.add("upload", "Deliver the reports of a node without a network",
                                 [&] { return upload_command(uploading); });
  add_server_options(upload, uploading.server);
  upload.add_option("FOLDER", uploading.folder, "Its state directory, or a copy of its spool")->required();

  for (CLI::App* command : {&run, &lease, &upload}) {
    command->parse_complete_callback([command, &run] { apply_settings(*command, run); });
  }

  BenchOptions benchmark;
  CLI::App& bench = program.add("bench", "Measure iterations a second", [&] { return bench_command(benchmark); });
  add_instance_argument(bench, benchmark.instance);
  add_engine_options(bench, benchmark.engine);
  add_cutoff_option(bench, benchmark.cutoff);
  add_duration_option(bench, "--seconds", benchmark.seconds, "How long to measure (default: 5)");
  bench.add_flag("--json", benchmark.json, "Print JSON");

  ProfileOptions profiling;
  CLI::App& profile =
      program.add("profile", "Show where an engine's cycles go", [&] { return profile_command(profiling); });
  add_engine_options(profile, profiling.engine);
  add_decimal_option(profile, "--runs", profiling.runs, kMostRuns, "How often to time each operation (default: 20)", 2);
  profile.add_option("--compare", profiling.compare, "Show what has changed since an earlier --json")
      ->type_name("OLD.json");
  profile.add_flag("--csv", profiling.csv, "Print the operations as CSV")
      ->excludes(profile.add_flag("--json", profiling.json, "Print JSON"));

  bool json = false;
  std::shared_ptr<tuning::Tuner> tuner;
  CLI::App& devices =
      program.add("devices", "List the GPUs and the processor", [&] { return devices_command(json, tuner.get()); });
  devices.add_flag("--json", json, "Print JSON");
  tuner = add_tuner(devices);

  EngineRequest tested;
  CLI::App& selftest =
      program.add("selftest", "Test this machine's engines on known answers", [&] { return selftest_command(tested); });
  add_engine_kind_options(selftest, tested);
  add_device_option(selftest, tested);

  TuneOptions tuned;
  CLI::App& tune =
      program.add("tune", "Find each card's fastest engine, and remember it", [&] { return tune_command(tuned); });
  add_name_and_threads(tune, tuned.engine);
  add_device_option(tune, tuned.engine);
  tuned.engine.tuner = add_tuner(tune);
  add_duration_option(tune, "--seconds", tuned.seconds, "How long to time each candidate (default: 2)");
  tune.add_flag("--json", tuned.json, "Print JSON");

  return program.run(count, arguments);
}

}  // namespace
}  // namespace ecc2k

int main(int count, char** arguments) {
  const int code = ecc2k::run_client(count, arguments);
  if (ecc2k::Background::any_left_behind()) std::_Exit(code);
  return code;
}
