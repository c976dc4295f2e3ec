#pragma once

#include "framework/trace/steps/steps.hpp"

namespace perfgate {

/// Each process's ProfilerStep ranges, or else the times from the end of one iteration's last
/// optimizer step to the end of the next one's. Calls of an optimizer with no forward or backward
/// pass between them are of one iteration.
Steps declared_steps(const Trace& trace);

/// Whether any of those steps holds several calls of one optimizer.
bool updates_in_parts(const Trace& trace);

}  // namespace perfgate
