#include "framework/runner/sources/launcher.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <chrono>

#include "framework/model/masking.hpp"
#include "framework/model/node_variables.hpp"
#include "framework/runner/process/interrupt.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_log_lines = 15;

}  // namespace

Launcher::Launcher(const Workload& workload, Path out, Path side, Announce announce)
    : workload_(&workload),
      out_(std::move(out)),
      side_(std::move(side)),
      logs_(out_, log_folder(workload.suite, workload.name)),
      secrets_(secrets_of(workload)),
      announce_(std::move(announce)) {}

Provenance Launcher::provenance() const {
  using std::chrono::system_clock;
  const auto now = system_clock::now();
  Provenance provenance{.suite = workload_->suite,
                        .workload = workload_->name,
                        .gpu = workload_->source == Source::host ? k_no_gpu : k_unknown_gpu,
                        .suite_file = path_in_project(workload_->place.file),
                        .revision = git_revision(workload_->folder),
                        .source = std::string(k_source_names.of(workload_->source)),
                        .window = to_string(workload_->window),
                        .date = fmt::format("{:%FT%TZ}", fmt::gmtime(system_clock::to_time_t(now))),
                        .millisecond = static_cast<int>(now.time_since_epoch() /
                                                        std::chrono::milliseconds(1) % 1000)};
  for (const auto& [name, setting] : workload_->env) {
    provenance.env[name] = setting.shown;
  }
  return provenance;
}

void Launcher::set_up() {
  logs_.remove(side_);
  if (!workload_->setup) {
    return;
  }
  announce("setup");
  const Launch setup = launch(*workload_->setup, "setup");
  const Exit exit = run_to_end(setup);
  check_interrupt();
  if (!exit.succeeded()) {
    throw InvalidRun(describe_failure(exit, setup, "the setup command"));
  }
  // Elsewhere it is not what is measured, and a build may well leave a busy server.
  if (const auto undone = work_left_undone(exit, "the setup command");
      undone && workload_->source == Source::traces) {
    throw InvalidRun(*undone);
  }
}

Launch Launcher::launch(const Command& command, const std::string& label) {
  last_log_ = add_log(label);
  // A workload is the pull request's code, and its log is published.
  Variables variables = without_forge_tokens(current_variables());
  variables.erase(k_run_variable);
  variables["PWD"] = workload_->cwd.string();
  for (const auto& [name, setting] : workload_->env) {
    variables[name] = setting.value;
  }
  return {command.argv, workload_->cwd, std::move(variables), workload_->timeout, out_ / last_log_};
}

void Launcher::rename_log(const Launch& launch, const std::string& label) {
  // The workload may have removed its log, which is no reason to stop.
  std::error_code ignored;
  std::filesystem::rename(launch.log.value(), out_ / add_log(label), ignored);
}

Trace Launcher::without_secrets(Trace trace) const {
  std::string published = to_string(workload_->window);
  for (const Budget& budget : workload_->budgets) {
    published.append("\n").append(budget.scope.pattern).append("\n").append(budget.metric);
  }
  mask_secrets(trace, secrets_, published);
  return trace;
}

Problem Launcher::with_origin(Problem problem, const Path& file) const {
  if (!file.empty()) {
    problem.cause = fmt::format("{}: {}", file.string(), problem.cause);
  } else if (!last_log_.empty()) {
    problem.log = last_log_.string();
    problem.log_tail = read_tail(out_ / last_log_, k_log_lines);
  }
  mask_secrets(problem, secrets_);
  return problem;
}

Path Launcher::add_log(const std::string& label) const {
  return logs_.add(log_folder(workload_->suite, workload_->name) / side_ / (label + ".log"));
}

}  // namespace perfgate
