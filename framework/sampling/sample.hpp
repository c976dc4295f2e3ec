#pragma once

#include <span>
#include <vector>

#include "framework/model/run.hpp"
#include "framework/sampling/traced_kernels.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// Adds one run's figures to `run`: every metric that its trace supports, for the window and
/// for each of `scopes`, the kernel summaries, and every benchmark. `traced` is for
/// `sample_counters`.
void add_sample(Run& run, const TraceView& window, std::span<const Scope> scopes,
                const TracedScopes& traced = {});

/// `add_sample` with the summaries that diagnosis needs. The first window also gives `run` its GPU,
/// environment and command.
void add_window(Run& run, const TraceView& window, std::span<const Scope> scopes);

}  // namespace perfgate
