#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "framework/system/files.hpp"
#include "framework/system/secrets.hpp"

namespace perfgate {

/// The user's source files, each read once.
class SourceTree {
 public:
  /// Whether the files are those that ran. If they may be of another revision, none is read.
  enum class Files { as_run, unknown };

  /// Its root is the git root of `folder`, or else `folder`.
  SourceTree(const Path& folder, Secrets secrets, Files files = Files::as_run);

  const Path& root() const { return root_; }

  /// The lines of `file`, which is relative to the root. None unless it is a small source file.
  const std::vector<std::string>& lines_of(const std::string& file);

  /// Line `number` of those, from 1, as it may be published: trimmed, short, and without secrets
  /// or a home folder. Empty if there is none.
  std::string text_at(const std::string& file, int number);

 private:
  Path root_;
  Secrets secrets_;
  Files files_;
  std::map<std::string, std::vector<std::string>> lines_;
};

/// `text` with "~" for the home folder of anyone.
std::string without_home_folders(std::string text);

}  // namespace perfgate
