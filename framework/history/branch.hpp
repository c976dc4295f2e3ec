#pragma once

#include <optional>
#include <span>
#include <string>

#include "framework/system/git_objects.hpp"

namespace perfgate::history {

/// A branch that holds only records, in the repository or on one of its remotes. Nothing here
/// touches a checkout, an index or another branch. Failures throw an Error.
class Branch {
 public:
  /// `remote` is empty for the repository's own.
  Branch(Path repository, std::string name, std::string remote);

  /// Brings the remote's branch to `refs/remotes/REMOTE/NAME`, if there is such a branch.
  std::optional<std::string> fetch() const;

  /// Commits `files`, unless the last of them is there, and says whether it did. It starts again
  /// for as long as others get there first.
  bool append(std::span<const NamedText> files, const std::string& message) const;

  /// "origin/perfgate-history".
  std::string title() const { return remote_.empty() ? name_ : remote_ + "/" + name_; }

 private:
  std::string ref() const { return "refs/heads/" + name_; }
  std::optional<std::string> tip() const;
  void require_only_records(const std::string& commit) const;
  /// Moves the branch on from `former`. Why it could not, if so.
  std::optional<std::string> advance(const std::optional<std::string>& former,
                                     const std::string& commit) const;

  Path repository_;
  std::string name_;
  std::string remote_;
};

}  // namespace perfgate::history
