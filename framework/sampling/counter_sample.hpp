#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "framework/model/run.hpp"
#include "framework/sampling/counter_estimate.hpp"
#include "framework/sampling/traced_kernels.hpp"

namespace perfgate {

/// The counters that `trace` has figures for, and that budgets can name.
std::vector<std::string> counters_in(const Trace& trace);

/// One counter for all of a window or scope, in a counter run or an imported log. It has no value
/// if `view` launched a graph, since CUPTI cannot profile those.
CounterEstimate counter_in(const TraceView& view, const Counter& counter);

/// A series of one sample, or of none, for each counter of the window's trace in each of `scopes`.
/// It is checked against `traced`, which may lack any scope.
std::vector<Series> sample_counters(const TraceView& window, const std::set<Scope>& scopes,
                                    const TracedScopes& traced = {});

/// Counters for a mean launch, by kernel and counter.
using KernelCounters = std::map<std::string, std::map<std::string, double>>;

/// Those of each kernel in `window` that was profiled.
KernelCounters counters_by_kernel(const TraceView& window);

/// Adds `counters` to the summaries of `run` that they are for.
void attach_counters(Run& run, const KernelCounters& counters);

}  // namespace perfgate
