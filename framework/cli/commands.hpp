#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace perfgate::cli {

/// The program and arguments that follow "--".
using Program = std::vector<std::string>;

/// Does a command's work once its flags are parsed, and returns the exit code.
using Action = std::function<int(const Program&)>;

struct Subcommand {
  std::string_view name;
  std::string_view summary;
  /// Adds the command's flags to `app`.
  Action (*define)(CLI::App& app);
  bool takes_program = false;
};

/// All, in the order that help lists them.
std::span<const Subcommand> subcommands();

/// A source file each.
Action define_run(CLI::App& app);
Action define_bless(CLI::App& app);
Action define_init(CLI::App& app);
Action define_plan(CLI::App& app);
Action define_merge(CLI::App& app);
Action define_calibrate(CLI::App& app);
Action define_history(CLI::App& app);
Action define_bisect(CLI::App& app);
Action define_node(CLI::App& app);
Action define_profile(CLI::App& app);
Action define_stats(CLI::App& app);
Action define_diff(CLI::App& app);
Action define_export(CLI::App& app);
Action define_comment(CLI::App& app);
Action define_request(CLI::App& app);
Action define_doctor(CLI::App& app);
Action define_list(CLI::App& app);
Action define_schema(CLI::App& app);
Action define_completion(CLI::App& app);

}  // namespace perfgate::cli
