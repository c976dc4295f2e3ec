#pragma once

#include "framework/importers/common/impossible_times.hpp"
#include "framework/importers/common/lost_kernels.hpp"

namespace perfgate {

/// `finish` for a timeline from another profiler, whose records are then checked against each
/// other. What does not add up becomes a loss.
inline void finish_profiler_trace(Trace& trace) {
  finish(trace);
  if (const std::optional<Problem> loss = lost_kernels(trace)) {
    trace.losses.push_back(*loss);
  }
  clip_impossible_times(trace);
}

}  // namespace perfgate
