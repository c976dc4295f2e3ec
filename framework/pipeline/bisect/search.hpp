#pragma once

#include <functional>
#include <span>
#include <vector>

#include "framework/model/bisect_result.hpp"
#include "framework/pipeline/gated.hpp"

namespace perfgate {

/// All that a search needs of the world.
struct BisectMeans {
  /// Gates `workload` at one commit against another, in paired runs.
  std::function<Gated(const Workload&, stats::CommitPair, Stop)> compare;
  /// How likely each commit is to have made the target worse, before any trial.
  std::function<std::vector<double>(const BisectTarget&)> weigh;
  /// Told of each step forward.
  std::function<void(const BisectProgress&)> keep;
};

/// Compares the ends of `result.commits` unless its progress has done so, follows the figure that
/// got worse the most clearly, and fills in the rest of `result`. Throws an InvalidRun if an end
/// cannot be measured.
void search_commits(std::span<const Workload> workloads, const BisectMeans& means,
                    BisectResult& result);

}  // namespace perfgate
