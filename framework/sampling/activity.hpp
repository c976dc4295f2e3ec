#pragma once

#include "framework/model/sample.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// Adds what the window spent its time on, by range: idle time, calls, copies and the range itself.
void sample_activity(Sample& sample, const TraceView& window);

}  // namespace perfgate
