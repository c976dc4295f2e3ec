#include "framework/system/worktree.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <utility>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/system/file_pattern.hpp"
#include "framework/system/git.hpp"

namespace perfgate {
namespace {

/// The folder that all worktrees of the repository share.
Path shared_git_folder(const Path& root) {
  return root / trim(ask_git(root, {"rev-parse", "--git-common-dir"}).output.value_or(".git"));
}

FolderLock locked(const Path& folder) {
  FolderLock lock(folder, FolderLock::Use::write);
  lock.take();
  return lock;
}

/// The folder that marks `checkout` as ours, and is locked while that is in use. It names the
/// machine, since another's lock on a shared disk cannot be seen.
Path mark_of(const Path& checkout) {
  std::array<char, HOST_NAME_MAX + 1> host{};
  ::gethostname(host.data(), host.size() - 1);
  return checkout.parent_path() / (".perfgate-on-" + safe_file_name(host.data()));
}

FolderLock mark_in_use(const Path& checkout) {
  make_writable_folder(mark_of(checkout));
  return locked(mark_of(checkout));
}

/// Reads the entries as gitrepository-layout(5) gives them, since git refuses to list any once a
/// kill has left one half written.
void remove_abandoned_worktrees(const Path& git_folder) {
  for (const Path& link : matching_files(git_folder, "worktrees/*/gitdir")) {
    const Path entry = link.parent_path();
    const Path checkout = (entry / read_tail(link, 1)).lexically_normal().parent_path();
    FolderLock mark(mark_of(checkout), FolderLock::Use::write);
    if (mark.try_take() && mark.held()) {
      std::error_code ignored;
      std::filesystem::remove_all(entry, ignored);
      std::filesystem::remove_all(checkout, ignored);
      std::filesystem::remove(mark_of(checkout), ignored);
      std::filesystem::remove(checkout.parent_path(), ignored);
    }
  }
}

}  // namespace

Worktree::Worktree(Path repository, const std::string& commit)
    : repository_(std::move(repository)),
      path_(std::filesystem::canonical(folder_.path()) / repository_.filename()),
      in_use_(mark_in_use(path_)) {
  const Path git_folder = shared_git_folder(repository_);
  // Git fails if it meets an entry that another git is adding or removing.
  const FolderLock lock = locked(git_folder);
  remove_abandoned_worktrees(git_folder);
  if (const Reply added =
          ask_git(repository_, {"worktree", "add", "--detach", path_.string(), commit});
      !added.output) {
    throw Error(repository_.string(),
                fmt::format("git could not check out {}: {}", commit, added.complaint),
                "'git worktree add' needs to write to .git and to TMPDIR; or check the base out "
                "yourself, and name its folder");
  }
}

Worktree::~Worktree() {
  try {
    // With the files gone, git needs no persuading about what the workload left there.
    std::filesystem::remove_all(path_);
    const FolderLock lock = locked(shared_git_folder(repository_));
    ask_git(repository_, {"worktree", "remove", "--force", path_.string()});
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): git prunes the entry in time.
  }
}

}  // namespace perfgate
