#pragma once

#include <map>

#include "framework/model/window.hpp"
#include "framework/trace/steps/steps.hpp"

namespace perfgate {

/// When each process compiled or autotuned.
std::map<ProcessId, IntervalSet> preparation_times(const Trace& trace);

/// The steps that the window `steps` holds: those after `skip_steps`, up to `max_steps`.
///
/// With the usual skip, further warm-up is left out too: early steps that are far slower than any
/// later one, and a step or two that compile or autotune. What recurs is the program's own cost.
StepsByProcess measured_steps(const Trace& trace, const StepsByProcess& all, const Window& window);

}  // namespace perfgate
