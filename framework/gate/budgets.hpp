#pragma once

#include <span>
#include <vector>

#include "framework/compare/diff.hpp"

namespace perfgate {

/// A budget on one series.
struct AppliedBudget {
  Budget budget;
  /// How many came from one written budget, and share its chance of a false alarm.
  int siblings = 1;
  /// Set for one that gates, which cannot pass if the workload lost most of its work.
  bool answers_for_workload = false;
  /// For one kernel of a glob with `each`, that kernel.
  const Pair* kernel = nullptr;
};

/// What `written` comes to for `diff`.
///
/// The defaults stand in for no budgets, and against a baseline join those that leave them on. A
/// benchmark glob stands for each benchmark that it matches on either side, and so does a glob
/// with `each` for its ranges or kernels.
std::vector<AppliedBudget> apply_budgets(std::span<const Budget> written, const Diff& diff);

/// The most limits that `written` can gate on, for `Policy::limits`; at least one.
int count_limits(std::span<const Budget> written);

/// Whether either side's kernel figures in `scope` leave out graphs that were traced as a whole.
bool hides_kernels(const Diff& diff, const Scope& scope);

}  // namespace perfgate
