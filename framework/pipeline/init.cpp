#include "framework/pipeline/init.hpp"

#include <fcntl.h>

#include <algorithm>
#include <chrono>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/pipeline/profile.hpp"
#include "framework/runner/nodes/launchers.hpp"
#include "framework/runner/process/interrupt.hpp"
#include "framework/runner/turns/first_run.hpp"
#include "framework/sampling/sample_window.hpp"
#include "framework/suite/load.hpp"
#include "framework/suite/starter/window_choice.hpp"
#include "framework/system/atomic_file.hpp"
#include "framework/system/secrets.hpp"
#include "framework/trace/validity.hpp"

namespace perfgate {

namespace {

/// A program whose steps end within this gets to print its results.
constexpr Nanos k_patience = std::chrono::seconds(10);

Trial try_out(const std::vector<std::string>& command, const Echo& echo) {
  // The suite would be one for the launcher, which needs no GPU.
  if (LauncherWatch(command).forgotten_wrapper(false)) {
    throw Error("", "init cannot see the program that a launcher starts elsewhere",
                "run init on the program alone, inside the job or container; then put the launcher "
                "and 'perfgate node --' before the suite's command");
  }
  const TemporaryFolder folder;
  const Path log = folder.path() / "output";
  std::optional<Descriptor> reader;
  std::string output;
  const auto catch_up = [&] {
    const std::string news =
        read_rest(reader ? *reader : reader.emplace(open_file(log, O_RDONLY)), log);
    output += news;
    echo(news);
  };
  const Window steps{.kind = Window::Kind::steps, .max_steps = k_fewest_max_steps};
  Recording recording =
      profile({.argv = command,
               .variables = without_forge_tokens(current_variables()),
               .log = log,
               .must_stop =
                   [&](pid_t) {
                     catch_up();
                     return false;
                   }},
              {.goal = StepGoal{steps, k_patience, /*spares_cases=*/true}}, std::nullopt);
  catch_up();
  check_interrupt();
  if (!recording.trace.losses.empty()) {
    throw InvalidRun(recording.trace.losses.front());
  }
  return {.command = command,
          .trace = std::move(recording.trace),
          .output = std::move(output),
          .was_ended = recording.was_ended};
}

std::optional<std::size_t> steps_in_turn(const TraceView& view, const Window& window) {
  const FirstRun first = learn_from(view, settled_by(view, window), {}, sample_metrics(view, {}));
  return first.steps ? std::optional(first.steps->in_turn) : std::nullopt;
}

}  // namespace

Starter init_suite(const std::vector<std::string>& command, const Path& file, const Echo& echo) {
  if (std::filesystem::exists(std::filesystem::symlink_status(file))) {
    throw Error(file.string(), "this file exists", "remove it, or name another with -o");
  }
  if (std::ranges::any_of(command,
                          [](const std::string& word) { return valid_utf8(word) != word; })) {
    throw Error("", "the command is not valid UTF-8, which a suite must be", "put it in a script");
  }
  check_writable(file);
  Trial trial = try_out(command, echo);
  trial.cwd = std::filesystem::proximate(".", std::filesystem::absolute(file).parent_path());
  Starter starter = starter_for(trial, steps_in_turn);
  // The suite will be committed, so a secret in the command goes back into its variable.
  starter.suite = Secrets().masked(starter.suite);
  // The file's own name becomes the suite's, and may not be allowed.
  parse_suite(starter.suite, file, current_variables());
  write_file(file, starter.suite);
  return starter;
}

}  // namespace perfgate
