#pragma once

#include "framework/compare/diff.hpp"
#include "framework/gate/budgets.hpp"
#include "framework/gate/policy.hpp"
#include "framework/gate/ruling.hpp"

namespace perfgate {

// Rulings on budgets whose figure one side lacks.

/// Whether the baseline has the figure of `budget`, and it means what the current one does.
bool can_be_compared(const Budget& budget, const Diff& diff);

/// On the limits on a change that `budget` has, if it cannot.
Ruling rule_on_uncompared(const Budget& budget, const Diff& diff, const Policy& policy);

/// For a figure that the current side lacks.
Ruling rule_on_unmeasured(const AppliedBudget& applied, const Diff& diff, const Policy& policy);

}  // namespace perfgate
