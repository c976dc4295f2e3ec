#pragma once

#include <span>
#include <vector>

#include "framework/compare/diff.hpp"
#include "framework/gate/budgets.hpp"
#include "framework/gate/policy.hpp"
#include "framework/model/report.hpp"

namespace perfgate {

/// Judges `diff` under `budgets`, or with none, under the defaults for what it measured.
std::vector<Check> check_budgets(std::span<const Budget> budgets, const Diff& diff,
                                 const Policy& policy);

/// The checks, their outcome, and how the two sides differ. There are none of those with a
/// problem: a `fault` of the baseline, or else that of the current side.
WorkloadReport judge(std::span<const Budget> budgets, const Diff& diff, const Policy& policy,
                     const std::optional<Problem>& fault = {});

/// `workloads` with the outcome that they come to, which is no pass if nothing was checked.
Report report_of(std::vector<WorkloadReport> workloads);

}  // namespace perfgate
