#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/system/files.hpp"
#include "framework/system/process.hpp"

namespace perfgate {

/// The state of a checkout.
struct Revision {
  /// Empty outside a git repository.
  std::string commit;
  /// Whether tracked files differ from the commit.
  bool dirty = false;

  bool operator==(const Revision&) const = default;
};

/// The top of the work tree that holds `folder`. Works without git, which CI containers often lack
/// or which refuses a checkout that another user owns.
std::optional<Path> git_root(const Path& folder);

/// The git root of `folder`, or outside git, the current folder.
Path project_root(const Path& folder);

/// `file` relative to its `project_root`, which is the same in every checkout.
std::string path_in_project(const Path& file);

/// The files that git tracks below `root`, or would offer to, relative to it. Only those that match
/// `pathspec`, if one is given. Nothing if `root` is not the top of a checkout that git can read.
std::optional<std::vector<Path>> git_files(const Path& root, const std::string& pathspec = ".");

/// The revision checked out at `folder`.
Revision git_revision(const Path& folder);

/// Runs git on the repository that holds `folder`, without its hooks. A complaint is one line.
Reply ask_git(const Path& folder, std::vector<std::string> arguments, std::string_view input = {});

/// What git printed, without the last line end; nothing if it failed.
std::optional<std::string> git_says(const Path& folder, std::vector<std::string> arguments);

}  // namespace perfgate
