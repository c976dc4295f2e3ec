#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace perfgate {

/// One job's part of a gate that is spread over several.
struct Shard {
  /// From 1 to `count`.
  int index = 1;
  int count = 1;
  /// The titles of all workloads of the gate, sorted, and the commit that it is run at.
  std::vector<std::string> plan;
  std::string commit;
  /// In words, whose baselines and budgets count.
  std::string terms;
  /// For each title of the plan, the budgets that its suite gave it. Empty if they are unknown.
  std::vector<std::string> budgets;

  /// Workloads are dealt out in turn, so that the variants of a matrix spread evenly.
  std::vector<std::string> own_titles() const {
    std::vector<std::string> titles;
    for (auto i = static_cast<std::size_t>(index - 1); i < plan.size(); i += count) {
      titles.push_back(plan[i]);
    }
    return titles;
  }
};

}  // namespace perfgate
