#pragma once

#include <optional>

#include "framework/model/trace.hpp"

/// Launch calls are recorded apart from kernels, and so show which of those a profiler lost.
/// Launches that were captured into a graph run nothing, and do not count.
namespace perfgate {

/// A loss if kernels or graphs were launched, and none is there. `trace` need not be finished.
std::optional<Problem> all_kernels_lost(const Trace& trace);

/// That loss, or one for the launches of a finished trace that have no work. A few at either edge
/// are none, since profiling starts and stops while the program runs.
std::optional<Problem> lost_kernels(const Trace& trace);

}  // namespace perfgate
