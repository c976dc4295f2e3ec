#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "framework/system/files.hpp"

namespace perfgate {

/// The second parent of `commit`, even in a shallow clone; nothing if it is no merge that the
/// repository around `folder` has.
std::optional<std::string> merged_commit(const Path& folder, const std::string& commit);

/// So many lines from `start` on became so many from `new_start` on.
struct Hunk {
  int start = 0;
  int count = 0;
  int new_start = 0;
  int new_count = 0;
};

/// Those of git's diff of one file.
std::vector<Hunk> hunks_in(std::string_view diff);

/// Where the lines of one commit are in another.
class MovedLines {
 public:
  MovedLines(Path folder, std::string from, std::string to);

  /// `file` is from the repository's top. A line that the other commit lacks goes to where it would
  /// be, and one stays as it is if git cannot compare the commits.
  int follow(const std::string& file, int line);

 private:
  std::vector<Hunk> hunks_of(const std::string& file) const;

  Path folder_;
  std::string from_;
  std::string to_;
  std::map<std::string, std::vector<Hunk>> hunks_;
};

}  // namespace perfgate
