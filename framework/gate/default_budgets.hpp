#pragma once

#include <span>
#include <vector>

#include "framework/model/measurement.hpp"

namespace perfgate {

/// Whether the defaults hold beside `written`: there are none, or they gate, and are all on counts
/// in a scope, which says nothing of the time that the workload may take.
bool leaves_defaults_on(std::span<const Budget> written);

/// The default budgets for these runs, sized by `baseline`, or if that is null by `current`.
///
/// They are on what either side measured, so that losing a figure is not a silent pass.
std::vector<Budget> default_budgets(const Measurement* baseline, const Measurement& current);

}  // namespace perfgate
