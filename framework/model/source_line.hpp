#pragma once

#include <optional>
#include <string>

namespace perfgate {

/// A line of a program. What is unknown is empty, zero or absent.
struct SourceLine {
  /// Relative to the git root, else to the workload's `cwd`. That of a library starts at its
  /// package: "torch/optim/adam.py".
  std::string file;
  int line = 0;
  std::string function;
  /// Trimmed, bounded and without secrets. Only the user's own code has it.
  std::string text;
  /// Whether it is outside the user's own code, so that `file` is in no repository of theirs.
  bool in_library = false;
  /// Whether it changed since the baseline.
  std::optional<bool> in_diff;

  bool operator==(const SourceLine&) const = default;
};

/// "train/log.py:41"; without a file, the function.
std::string place_of(const SourceLine& line);

}  // namespace perfgate
