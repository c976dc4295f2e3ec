#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "framework/model/problem.hpp"
#include "framework/runner/nodes/part.hpp"
#include "framework/system/process.hpp"

/// What is known of srun, mpirun, torchrun and container runtimes.
namespace perfgate {

/// The numbers that launchers gave a process with these variables, the innermost launcher's first.
std::vector<Numbering> numberings_in(const Variables& variables);

/// The fixed `--nnodes` of a torchrun command; zero for any other.
int torchrun_nodes(std::span<const std::string> command);

/// Looks for launchers whose programs are not our descendants, and so cannot be measured from here.
class LauncherWatch {
 public:
  /// Starts with what `command`, which may be a script for `sh -c`, spells out.
  explicit LauncherWatch(std::span<const std::string> command);

  /// After the first, most calls do nothing. One that lives only between two looks is missed.
  void look(pid_t supervisor);

  /// For a run without parts. `worked_here` is whether its own processes did measured work: a
  /// container beside those may be no more than their database.
  std::optional<Problem> forgotten_wrapper(bool worked_here) const;

 private:
  void examine(std::span<const std::string_view> words);

  /// Each is a launcher's name, or empty.
  std::string of_job_;
  std::string of_one_;
  int looks_ = 0;
};

}  // namespace perfgate
