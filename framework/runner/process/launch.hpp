#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "framework/model/trace.hpp"
#include "framework/runner/supervisor/protocol.hpp"
#include "framework/system/process.hpp"

namespace perfgate {

/// A program to run.
struct Launch {
  std::vector<std::string> argv;
  Path cwd = ".";
  Variables variables;
  Nanos timeout = Nanos::max();
  /// Takes its output, through a LogWriter. Without one, it shares our input, output and terminal.
  std::optional<Path> log;
  /// A temporary folder of ours that is removed if we are killed while the program runs.
  Path scratch;
  /// Likewise the folder of a run's parts, whose nodes then stop.
  Path shared;
  /// Without a log: whether its standard output goes to our standard error.
  bool keep_stdout_free = false;
  /// Asked ten times a second while it runs, if given. True ends the program.
  std::function<bool(pid_t supervisor)> must_stop;
};

/// Gives the program `path` in the variable `name`. An array never meets a shell, so the variable
/// is also filled in where its words or other variables name it.
void pass_path(Launch& launch, const char* name, const Path& path);

/// How a program ended.
struct Exit {
  using Ending = supervisor::Ending;

  Ending ending = Ending::exited;
  /// The exit status, the signal or the errno.
  int code = 0;
  ProcessUsage usage;
  supervisor::Leftovers leftovers;
  /// Whether `code` is that of a command before a pipe, in a script that itself succeeded.
  bool failed_before_pipe = false;

  bool succeeded() const { return ending == Ending::exited && code == 0; }
  bool started() const { return ending != Ending::no_folder && ending != Ending::no_program; }
};

/// Runs a program to its end, its timeout or an interrupt. No process that it started is left.
/// With a log, a script for `sh -c` also fails if a pipe in it hides a failure.
Exit run_to_end(const Launch& launch);

/// Words for an exit that did not succeed. `subject` is "the workload" or the like.
Problem describe_failure(const Exit& exit, const Launch& launch, std::string_view subject);

/// The problem of a program that succeeded while processes of its own were still at work. How much
/// they got done depends on our patience, and slower ones would do less.
std::optional<Problem> work_left_undone(const Exit& exit, std::string_view subject);

}  // namespace perfgate
