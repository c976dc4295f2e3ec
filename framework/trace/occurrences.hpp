#pragma once

#include <vector>

#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// Those that start and end in `view`.
const TimedSteps& timed_steps(const TraceView& view);

inline const std::vector<Nanos>& step_lengths(const TraceView& view) {
  return timed_steps(view).lengths;
}

/// How long each of `view.occurrences` took, to the end of the last work that it launched. Shortest
/// first. They may overlap.
const std::vector<Nanos>& occurrence_lengths(const TraceView& view);

}  // namespace perfgate
