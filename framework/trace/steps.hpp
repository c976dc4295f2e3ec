#pragma once

#include <map>
#include <vector>

#include "framework/model/trace.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// The training steps of each process that has any, in order: its ProfilerStep ranges, or else the
/// times from the end of one iteration's last optimizer step to the end of the next one's. Calls
/// of an optimizer with no forward or backward pass between them are of one iteration.
std::map<ProcessId, std::vector<Interval>> training_steps(const Trace& trace);

/// Whether any of those steps holds several calls of one optimizer.
bool updates_in_parts(const Trace& trace);

/// Those that both start and end in `view`.
std::map<ProcessId, std::vector<Interval>> steps_within(const TraceView& view);

/// The most steps that any one process made.
std::size_t step_count(const Trace& trace);

}  // namespace perfgate
