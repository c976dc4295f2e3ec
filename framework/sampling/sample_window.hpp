#pragma once

#include <span>

#include "framework/metrics/metric.hpp"
#include "framework/model/measurement.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// The fact of a kernel that was launched in several shapes: their registers, "32" or "22-44".
inline constexpr const char* k_all_registers = "registers";

/// `metric` must be no counter, and the trace must have captured what it needs.
Figure figure_of(const Metric& metric, const TraceView& view);

/// Every metric that the window's trace supports, for the window and for each of `scopes`.
Sample sample_metrics(const TraceView& window, std::span<const Scope> scopes);

/// All that a traced run gives: those, counters, benchmarks, and what can explain a change.
Sample sample_window(const TraceView& window, std::span<const Scope> scopes);

/// The first trace gives the GPU, environment, command and steps; `spec` is what `settled_by` made
/// of it. Throws InvalidRun if a later one is from another model of GPU.
void note_provenance(Provenance& provenance, const TraceView& window, const Window& spec,
                     bool is_first);

/// Does both, to make `window` one more traced run of `measurement`, with each of its tests.
void add_window(Measurement& measurement, const TraceView& window,
                std::span<const Scope> scopes = {}, const Window& spec = {});

}  // namespace perfgate
