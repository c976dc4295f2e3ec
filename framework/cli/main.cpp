#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <optional>
#include <vector>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/model/report.hpp"
#include "framework/runner/process/interrupt.hpp"

namespace perfgate::cli {

std::span<const Subcommand> subcommands() {
  static constexpr auto all = std::to_array<Subcommand>({
      {"run", "Measure suites, check their budgets and write reports", define_run},
      {"bless", "Store baselines: measure the suites, or without any, take the last run",
       define_bless},
      {"init", "Run a command once and write a suite that fits it", define_init, true},
      {"calibrate", "Measure the noise of unchanged code, and suggest budgets", define_calibrate},
      {"history", "Record runs in git, and show their levels, change points and drift",
       define_history},
      {"bisect", "Find the commit that made a suite slower, in spite of noise", define_bisect},
      {"node", "Record one node's or container's part of a run, inside its launcher", define_node,
       true},
      {"profile", "Record one run of a command as a trace", define_profile, true},
      {"stats", "Print summary tables of a trace or another profiler's file", define_stats},
      {"diff", "Compare two files, or two sets of runs, under the default budgets", define_diff},
      {"export", "Convert a trace for Perfetto, SQL queries or a spreadsheet", define_export},
      {"plan", "Say which workloads a change needs measured, and why; needs no GPU", define_plan},
      {"merge", "Join the results of shards into one report", define_merge},
      {"comment", "Create or update the comment on a pull request", define_comment},
      {"request", "Print the CI job's pull or merge request, for a shell script", define_request},
      {"doctor", "Check that this machine can gate a GPU, and say how to mend it", define_doctor},
      {"list", "List the metrics, rules and formats, or explain one", define_list},
      {"schema", "Print the JSON Schema of suites, for editors", define_schema},
      {"completion", "Print the script that completes perfgate's commands in a shell",
       define_completion},
  });
  return all;
}

namespace {

/// CLI11 says only that something is wrong with a mistyped command or flag.
void check_spelling(const CLI::App& app, const std::vector<std::string>& words) {
  const std::vector<std::string_view> names = names_of(subcommands());
  if (words.empty() || words[0].starts_with('-')) {
    return;
  }
  if (std::ranges::count(names, words[0]) == 0) {
    throw Error("", fmt::format("unknown command '{}'", words[0]), suggest(words[0], names));
  }
  std::vector<std::string> flags;
  for (const CLI::Option* option : std::as_const(*app.get_subcommand(words[0])).get_options()) {
    for (const std::string& name : option->get_lnames()) {
      flags.push_back("--" + name);
    }
  }
  for (auto word = words.begin(); word != words.end() && *word != "--"; ++word) {
    const std::string flag = word->substr(0, word->find('='));
    if (flag.starts_with("--") && std::ranges::count(flags, flag) == 0) {
      throw Error("", fmt::format("unknown flag '{}'", flag),
                  suggest(flag, std::vector<std::string_view>(flags.begin(), flags.end())));
    }
  }
}

/// Takes the program off the end of `words`. CLI11 must not see it: it would read an argument such
/// as "[a,b]" as a list.
Program take_program(std::vector<std::string>& words) {
  const auto separator = std::ranges::find(words, "--");
  Program program(separator == words.end() ? separator : separator + 1, words.end());
  words.erase(separator, words.end());
  return program;
}

int dispatch(std::vector<std::string> words) {
  CLI::App app("A GPU performance-regression gate for CI", "perfgate");
  app.set_version_flag("--version", "perfgate " PERFGATE_VERSION);
  app.require_subcommand(1);
  Action action;
  std::optional<Program> program;
  for (const Subcommand& command : subcommands()) {
    CLI::App* flags = app.add_subcommand(std::string(command.name), std::string(command.summary));
    const Action defined = command.define(*flags);
    if (command.takes_program) {
      add_details(*flags,
                  "The program to run comes last: `-- COMMAND...`\n\n" + flags->get_footer());
    }
    if (!words.empty() && words[0] == command.name) {
      action = defined;
      program = command.takes_program ? std::optional(take_program(words)) : std::nullopt;
    }
  }
  const auto require_program = [&] {
    if (program && program->empty()) {
      throw Error("", "there is no program to run", "put it last, after '--': -- python3 train.py");
    }
  };
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    require_program();
    check_spelling(app, words);
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    throw Error(
        "", error.what(),
        fmt::format("see 'perfgate {}--help'", chosen.empty() ? "" : chosen[0]->get_name() + " "));
  }
  require_program();
  if (!action) {
    throw Error("", "the command must come first", "see 'perfgate --help'");
  }
  return action(program.value_or(Program()));
}

}  // namespace
}  // namespace perfgate::cli

// NOLINTNEXTLINE(bugprone-exception-escape): only if even the complaint cannot be made.
int main(int argc, char** argv) {
  using namespace perfgate;
  // If our caller ignores it, the system discards how our children ended.
  std::signal(SIGCHLD, SIG_DFL);
  try {
    return cli::dispatch({argv + 1, argv + argc});
  } catch (const Interrupted& interrupted) {
    // Dying of the signal, instead of exiting, lets a calling shell stop its own loop.
    std::signal(interrupted.signal, SIG_DFL);
    std::raise(interrupted.signal);
    return 128 + interrupted.signal;
  } catch (const Error& error) {
    cli::complain(error.what(), error.hint());
    return static_cast<int>(ExitCode::bad_input);
  } catch (const InvalidRun& invalid) {
    cli::complain(invalid.problem().cause, invalid.problem().remedy);
  } catch (const std::filesystem::filesystem_error& failure) {
    const Error error = error_from(failure);
    cli::complain(error.what(), error.hint());
  } catch (const std::exception& error) {
    cli::complain(error.what(), "");
  }
  return static_cast<int>(ExitCode::invalid);
}
