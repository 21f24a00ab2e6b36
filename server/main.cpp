#include "common/instance_file.hpp"
#include "server/arguments.hpp"
#include "server/calc.hpp"
#include "server/commands.hpp"

namespace ecc2k::server {
namespace {

/// The command line as it was typed. Each command uses a part.
struct Arguments {
  std::string instance;
  std::optional<int> cutoff;
  std::string seed, other_seed;
  std::string operation;
  std::vector<std::string> operands;
  std::optional<std::string> k;

  Campaign campaign() const { return Campaign(load_instance(instance), cutoff); }
};

void add_check(CommandLine& program, Arguments& in) {
  CLI::App& command = program.add("check", "Check an instance, and print its facts and fingerprint",
                                  [&in] { return check_command(load_instance(in.instance), in.cutoff); });
  add_instance_argument(command, in.instance)->required();
  add_cutoff_option(command, in.cutoff);
}

void add_plant(CommandLine& program, Arguments& in) {
  CLI::App& command = program.add("plant", "Print an instance on the same curve with Q = [k]P", [&in] {
    return plant_command(load_instance(in.instance), in.k ? std::optional(parse_hex(*in.k, "--k")) : std::nullopt);
  });
  add_instance_argument(command, in.instance)->required();
  add_text_option(command, "--k", in.k, "The logarithm (default: random)")->type_name("HEX");
}

void add_replay(CommandLine& program, Arguments& in) {
  CLI::App& command = program.add("replay", "Walk from one seed in the reference arithmetic",
                                  [&in] { return replay_command(in.campaign(), parse_seed(in.seed)); });
  add_instance_argument(command, in.instance)->required();
  command.add_option("SEED", in.seed, "In hexadecimal")->required();
  add_cutoff_option(command, in.cutoff);
}

void add_resolve(CommandLine& program, Arguments& in) {
  CLI::App& command = program.add("resolve", "Find k from two seeds whose walks meet", [&in] {
    return resolve_command(in.campaign(), parse_seed(in.seed), parse_seed(in.other_seed));
  });
  add_instance_argument(command, in.instance)->required();
  command.add_option("SEED", in.seed, "In hexadecimal")->required();
  command.add_option("OTHER_SEED", in.other_seed, "In hexadecimal")->required();
  add_cutoff_option(command, in.cutoff);
}

void add_calc(CommandLine& program, Arguments& in) {
  CLI::App& command = program.add("calc", "Calculate on any curve y^2 + xy = x^3 + ax^2 + b up to GF(2^571)",
                                  [&in] { return calc_command(in.instance, in.operation, in.operands); });
  add_instance_argument(command, in.instance)->required();
  command.add_option("OPERATION", in.operation, "One of those below")->required();
  command.add_option("OPERANDS", in.operands, "As the operation takes them");
  // CLI11 would refill a footer as a paragraph, and the table would lose its columns.
  command.formatter_fn([](const CLI::App* app, const std::string& name, CLI::AppFormatMode mode) {
    return CLI::Formatter().make_help(app, name, mode) + '\n' + calc_help();
  });
}

int run(int count, char** arguments) {
  CommandLine program("ecc2k-server", "Collects the points of a Pollard rho search, and finds the logarithm");
  Arguments in;
  add_serve_command(program);
  add_watch_commands(program);
  add_admin_commands(program);
  add_archive_commands(program);
  for (const auto add : {add_check, add_plant, add_replay, add_resolve, add_calc}) add(program, in);
  return program.run(count, arguments);
}

}  // namespace
}  // namespace ecc2k::server

int main(int count, char** arguments) { return ecc2k::server::run(count, arguments); }
