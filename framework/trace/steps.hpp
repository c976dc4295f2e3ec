#pragma once

#include "framework/trace/steps/steps.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// The steps that both start and end in `view`.
StepsByProcess steps_within(const TraceView& view);

/// How many steps of its busiest process the window `steps` leaves out before its last one.
std::size_t warm_up_steps(const TraceView& window);

}  // namespace perfgate
