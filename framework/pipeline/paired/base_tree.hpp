#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/model/suite.hpp"
#include "framework/pipeline/lineage.hpp"
#include "framework/pipeline/paired/tree_pair.hpp"
#include "framework/system/worktree.hpp"

namespace perfgate {

/// What a workload is in the base of a paired run.
struct Counterpart {
  Workload workload;
  /// Whether the base's suite lacks it, so that this is the head's definition in the base's tree.
  bool is_new = false;
  /// Whether a new one may stand in for one that the base's suite has.
  bool may_replace = false;
  /// Sentences for the report.
  std::vector<std::string> notes;
};

/// The code that `--against` or `--baselines-from` names.
class BaseTree {
 public:
  /// `against` is a git ref, which is checked out for as long as this lives, or a folder. Either
  /// stands for the git root of `workloads`, or outside git, for the current folder. Throws an
  /// Error if it is neither or both, or if a suite lies outside that root.
  BaseTree(const std::string& flag, std::string against, const std::vector<Workload>& workloads);

  const std::string& name() const { return name_; }

  /// The commit, which is the same however it was named; "a folder" for a folder.
  std::string identity() const { return commit_.empty() ? "a folder" : commit_; }

  /// The workload as the base's own suite defines it, since the change may be to the command.
  /// The budgets and the number of runs are those of `head`.
  Counterpart counterpart_of(const Workload& head);

  /// `path` of the head's tree in the base's; itself if it lies outside.
  Path rebased(const Path& path) const;

  Lineage& lineage() { return *lineage_; }

  /// Compares the trees when it is first called, which must be before any setup.
  const TreePair& trees();

  /// Whether the base was then the head's own folder, or its own commit with no edit on either
  /// side.
  bool is_heads_commit() const { return is_heads_commit_; }

 private:
  bool has_heads_commit() const;

  std::string name_;
  std::string commit_;
  Path head_root_;
  std::optional<Worktree> worktree_;
  Path root_;
  std::optional<Lineage> lineage_;
  std::optional<TreePair> trees_;
  bool is_heads_commit_ = false;
};

}  // namespace perfgate
