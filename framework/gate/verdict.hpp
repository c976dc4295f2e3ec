#pragma once

#include <optional>
#include <string>

#include "framework/compare/diff.hpp"
#include "framework/gate/budgets.hpp"
#include "framework/gate/policy.hpp"
#include "framework/model/check.hpp"

namespace perfgate {

/// Judges one budget, whose metric must exist. No verdict is given or changed anywhere else.
/// `lost` is what `lost_work` says of `diff`.
Check check_budget(const AppliedBudget& applied, const Diff& diff, const Policy& policy,
                   const std::optional<std::string>& lost);

}  // namespace perfgate
