#pragma once

#include "framework/model/sample.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// Counts what else repeats in a training loop: its batches, and each optimizer's updates. Where
/// the number of steps changes, these tell a longer loop from the same one cut in another way.
void sample_loop_counts(Sample& sample, const TraceView& window);

}  // namespace perfgate
