#pragma once

#include <optional>

#include "framework/history/history.hpp"
#include "framework/model/survey.hpp"

namespace perfgate::history {

enum class Kernels { left_out, followed };

/// The levels, standings and explained change points of one track. `baseline` is its blessed one,
/// or null.
WorkloadHistory survey_track(const History& history, const Track::Name& name,
                             const Measurement* baseline, Kernels kernels);

/// Puts first those that are over their budgets, and then those that lost the most.
void sort_worst_first(std::vector<WorkloadHistory>& workloads);

}  // namespace perfgate::history
