#pragma once

#include <vector>

#include "framework/model/check.hpp"
#include "framework/pipeline/collector.hpp"

namespace perfgate {

/// The checks of `workload` in a few pairs of its own runs that take turns, each with its samples
/// as the baseline's and the current ones. None if it cannot take turns. `measurement` is of it,
/// and its setup has run.
std::vector<Check> checks_in_turns(const Workload& workload, const Measurement& measurement,
                                   const Path& out, const Progress& progress);

}  // namespace perfgate
