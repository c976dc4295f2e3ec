#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "framework/system/files.hpp"

namespace perfgate {

/// Sees the failures that pipes hide in a script for `sh`. Not every `sh` has `pipefail`, which
/// would also change what the script does, and would fail `yes | head`.
class PipeWatch {
 public:
  /// The script is to note how its commands end in `record`, a file that does not exist yet.
  PipeWatch(std::string_view script, Path record);

  /// A script that does the same, and makes those notes. It is unchanged if it has no pipe.
  const std::string& script() const { return script_; }

  /// Once that has run: the status of the first command that failed before a pipe, if any did. It
  /// is no failure that its reader had had enough, or that `grep` found nothing.
  std::optional<int> hidden_failure() const;

 private:
  struct Stage {
    std::size_t pipeline = 0;
    std::size_t position = 0;
    /// Whether it is `head`, which stops reading early.
    bool is_head = false;
    /// Whether its status of 1 is an answer.
    bool answers = false;
  };

  Path record_;
  std::string script_;
  std::vector<Stage> stages_;
};

}  // namespace perfgate
