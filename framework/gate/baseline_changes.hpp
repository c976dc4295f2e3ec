#pragma once

#include <string>
#include <vector>

#include "framework/model/report.hpp"
#include "framework/model/run.hpp"

namespace perfgate {

/// What replacing `baseline` with `current` changes, as checks that only report: each figure that
/// moved beyond its noise. If `baseline` is null, the figures that get default budgets.
WorkloadReport describe_changes(const Run* baseline, const Run& current);

/// What `baseline` has figures for and `current` has not, in a sentence for each sort: benchmarks,
/// scopes, the metrics of those that stay, and kernels' counters.
std::vector<std::string> describe_departures(const Run& baseline, const Run& current);

}  // namespace perfgate
