#pragma once

#include <map>
#include <string>
#include <vector>

#include "framework/model/measurement.hpp"
#include "framework/sampling/counter_estimate.hpp"
#include "framework/sampling/traced_kernels.hpp"

namespace perfgate {

/// The counters that `trace` has figures for, and that budgets can name.
std::vector<std::string> counters_in(const Trace& trace);

/// Each of those for all of a window or scope, in a counter run or an imported log. None has a
/// value if `view` launched a graph, since CUPTI cannot profile those.
std::map<std::string, CounterEstimate> estimate_counters(const TraceView& view);

/// Adds a figure in `scope` for each counter of the window's trace. It is checked against `traced`,
/// which may be null.
void sample_counters(Sample& sample, const TraceView& window, const Scope& scope,
                     const TracedKernels* traced = nullptr);

/// The counters of a mean launch of each kernel in `window` that was profiled.
Sample sample_kernel_counters(const TraceView& window);

/// Gives the kernels of `measurement` the counters that `sample` has for them.
void attach_counters(Measurement& measurement, const Sample& sample);

}  // namespace perfgate
