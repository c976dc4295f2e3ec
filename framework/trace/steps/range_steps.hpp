#pragma once

#include <optional>

#include "framework/trace/steps/launch_sequence.hpp"
#include "framework/trace/steps/steps.hpp"

namespace perfgate {

/// False for a range of ours, of an operator or of a library's call.
bool is_programs_own(const Trace& trace, const Span& range);

/// The XLA program, or failing that the program's own NVTX range, that occurs once in each turn of
/// the main loop. With no `sequences`, that is told from the ranges' times alone.
std::optional<StepMarker> repeated_range(const Trace& trace, const LaunchSequences& sequences);

/// A step for each time that such a range occurs: the first is the range itself, and each other
/// runs from the end of one to the end of the next. This needs no record of GPU work.
Steps marked_steps(const Trace& trace, const StepMarker& marker);

}  // namespace perfgate
