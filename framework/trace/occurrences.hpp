#pragma once

#include <vector>

#include "framework/trace/trace_view.hpp"

namespace perfgate {

// How long each repetition took, to the end of the last work that it launched. Shortest first.

/// Of the steps that start and end in `view`. Each counts from the end of the one before, so that
/// a host that runs ahead of the GPU neither hides a slow step nor passes it on.
const std::vector<Nanos>& step_lengths(const TraceView& view);

/// The times whose lengths those are, of the process that has the most steps and in order.
const std::vector<Interval>& timed_steps(const TraceView& view);

/// Of `view.occurrences`, which may overlap.
const std::vector<Nanos>& occurrence_lengths(const TraceView& view);

}  // namespace perfgate
