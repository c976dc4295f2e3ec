#pragma once

#include "framework/model/sample.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// Adds the main metrics of each rank and device that did work, unless there is only one.
void sample_ranks(Sample& sample, const TraceView& window);

}  // namespace perfgate
