#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "framework/baseline/store.hpp"
#include "framework/model/suite.hpp"

namespace perfgate {

/// Why a workload cannot be skipped.
struct ReasonToRun {
  /// A clause: "src/gemm.cu changed".
  std::string text;
  /// Whether it runs only because there is no telling, which its owner should mend.
  bool is_doubt = false;
};

/// The files in which a checkout differs from a commit, and which workloads they bear on.
///
/// An edit to a suite file bears on all its workloads. So the `paths` that skip one are always
/// those of that commit, and no change can choose its own.
class ChangedFiles {
 public:
  /// For the checkout that holds `folder`. If git cannot compare it with `since`, all workloads
  /// run.
  ChangedFiles(const std::string& since, const Path& folder, const BaselineStore& store);

  /// Nothing if `workload` can be skipped.
  std::optional<ReasonToRun> reason_to_run(const Workload& workload);

 private:
  /// Relative to the git root.
  using Files = std::set<std::string>;

  void read_changes(const std::string& since);
  Files files_matching(const Path& folder, const std::string& pathspec) const;
  std::optional<ReasonToRun> change_among(Files files) const;
  std::optional<ReasonToRun> change_in_paths(const Workload& workload) const;
  std::optional<ReasonToRun> change_in_own_files(const Workload& workload) const;
  std::string from_root(const Path& file) const;

  Path root_;
  Path baselines_;
  std::string commit_;
  Files changed_;
  std::optional<ReasonToRun> reason_for_all_;
  /// By suite file and paths, which the workloads of a matrix share.
  std::map<std::pair<std::string, std::vector<std::string>>, std::optional<ReasonToRun>> known_;
};

}  // namespace perfgate
