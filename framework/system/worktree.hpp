#pragma once

#include <string>

#include "framework/system/files.hpp"
#include "framework/system/folder_lock.hpp"

namespace perfgate {

/// A commit, checked out under $TMPDIR for as long as this lives. The repository's own files, index
/// and branches are not touched, and none of its hooks runs.
class Worktree {
 public:
  /// Removes the checkouts that killed processes left. Throws an Error if git fails.
  Worktree(Path repository, const std::string& commit);
  Worktree(const Worktree&) = delete;
  Worktree& operator=(const Worktree&) = delete;
  ~Worktree();

  const Path& path() const { return path_; }

 private:
  Path repository_;
  TemporaryFolder folder_;
  Path path_;
  FolderLock in_use_;
};

}  // namespace perfgate
