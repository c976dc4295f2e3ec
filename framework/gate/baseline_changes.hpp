#pragma once

#include <string>
#include <vector>

#include "framework/model/measurement.hpp"
#include "framework/model/report.hpp"

namespace perfgate {

/// What replacing `baseline` with `current` changes, as checks that only report: each figure that
/// moved beyond its noise. If `baseline` is null, the figures that get default budgets.
WorkloadReport describe_changes(const Measurement* baseline, const Measurement& current);

/// The current figure of each of `checks` that has one, rounded.
std::vector<BudgetedFigure> budgeted_figures(std::span<const Check> checks);

/// What `baseline` has figures for and `current` has not, in a sentence for each sort: benchmarks,
/// scopes, the metrics of those that stay, and kernels' counters.
std::vector<std::string> describe_departures(const Measurement& baseline,
                                             const Measurement& current);

}  // namespace perfgate
