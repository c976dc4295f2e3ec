#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "framework/model/problem.hpp"
#include "framework/model/suite.hpp"
#include "framework/pipeline/paired/tree_pair.hpp"
#include "framework/runner/process/file_log.hpp"

namespace perfgate {

/// Sees which files each side of a paired run uses, and whether any is the other side's. The sides
/// take turns, so the time at which a shared file changed tells which of them wrote it.
class SideWatch {
 public:
  /// `trees` must outlive this.
  SideWatch(const TreePair& trees, const BothSides<Workload>& workloads);

  /// What to run on `side`: see `on_own_files`.
  const Workload& workload(Side side) const { return sides_[side].workload; }

  /// Each examines what `side` has used since its last turn.
  void end_setup(Side side);
  void end_run(Side side);

  /// The first use that `side` made of the other's code.
  const std::optional<Problem>& fault(Side side) const { return sides_[side].fault; }

  /// Whether the base's setup installed code where the head's had, or may have.
  bool base_replaced_install() const { return base_replaced_install_; }

  /// Shared code that a run wrote, if any. Were both sides alive, they would overwrite each
  /// other's.
  const std::optional<Path>& built_in_a_run() const { return built_in_a_run_; }

  /// Whether any side used a file of its own tree.
  bool saw_own_files() const;

  /// A file that git ignores, that the head's runs read, and that the base's tree lacks, if any.
  std::optional<Path> ignored_input() const;

  /// Whether the head used a file that is not committed, and that the base has otherwise or not.
  bool saw_uncommitted_difference() const;

 private:
  struct Turn {
    Side side = Side::head;
    bool is_setup = false;
    /// On the clock that stamps files.
    Nanos end{};
    /// The changed files of its own tree that the side used for the first time.
    std::vector<Path> changes_read;
  };

  struct Usage {
    FileLog log;
    Workload workload;
    std::set<Path> used;
    /// Those that a run used, each with the end of the turn that had written it.
    std::map<Path, Nanos> ran;
    /// Digests of the shared code that it wrote.
    std::map<Path, std::size_t> wrote;
    std::optional<Problem> fault;
  };

  void end_turn(Side side, bool is_setup, const std::vector<Path>& named);
  std::set<Path> real_files(const std::set<std::string>& paths);
  /// The turn in which `file` last changed; null if that was before the first.
  const Turn* writer_of(const Path& file) const;
  /// Whether it is no tree's own: it lies outside both, or is installed or temporary.
  bool is_shared(const Path& file) const;
  /// Whether the shared `file` is code that `writer` made for its own side.
  bool is_built_for_one_side(const Path& file, const Turn& writer) const;

  /// These are about the side whose turn has just ended.
  std::optional<Problem> examine(const Path& file);
  void note_written(const Path& file);
  /// For a file of the other tree.
  std::optional<Problem> trespass(const Path& file) const;
  /// For a shared file, which `is_fresh` if the other side wrote it.
  std::optional<Problem> made_from_other_tree(const Path& file, bool is_fresh) const;
  /// For a command whose processes keep no log, as in a container.
  std::optional<Problem> unseen_trespass(const std::vector<Path>& named) const;

  const TreePair* trees_;
  BothSides<Usage> sides_;
  Nanos start_{};
  std::vector<Turn> turns_;
  std::map<Path, Path> real_folders_;
  mutable std::map<Path, bool> shared_folders_;
  bool base_replaced_install_ = false;
  std::optional<Path> built_in_a_run_;
};

}  // namespace perfgate
