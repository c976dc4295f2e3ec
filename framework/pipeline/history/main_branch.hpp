#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "framework/history/history.hpp"
#include "framework/pipeline/history/location.hpp"

namespace perfgate {

/// How many recorded commits a gate looks back over.
inline constexpr std::size_t k_commits_for_a_gate = 200;

/// The main branch as a gate sees it: the records of the commits that the checkout builds on. Those
/// of the change's own commits, and of the very commit that is measured, are not among them.
class MainBranch {
 public:
  /// `base` is what `--baselines-from` names, or empty. Throws an Error if `folder` is in no
  /// checkout, the clone lacks the main branch, or the change has tampered with the history.
  MainBranch(const HistoryLocation& location, const std::string& base, const Path& folder);
  MainBranch(const MainBranch&) = delete;
  MainBranch& operator=(const MainBranch&) = delete;

  const history::History& history() const { return *history_; }

  /// The checkout's commit, if it is one of the branch's own and no change to it.
  const std::optional<Commit>& own_commit() const { return own_commit_; }

  /// Whether older commits may have records that a shallow clone hides.
  bool is_cut_short() const { return is_cut_short_; }

  /// Whether `file`, in any checkout of the repository, is as the branch wrote it after the commit
  /// that the change builds on.
  bool wrote_after_fork(const Path& file) const;

  /// A sentence on each file that has been skipped so far; of many, the rest are counted.
  std::vector<std::string> notes_on_damage() const;

 private:
  std::set<std::string> damage_;
  std::string tip_;
  std::optional<Commit> own_commit_;
  bool is_cut_short_ = false;
  std::optional<history::History> history_;
};

}  // namespace perfgate
