#pragma once

#include "framework/model/trace.hpp"
#include "framework/system/atomic_file.hpp"

namespace perfgate {

/// Chrome trace JSON in the PyTorch profiler's dialect, for Perfetto and PyTorch's tools. Importing
/// it gives the trace back, less its command, kernel counters and benchmark results.
void write_chrome_trace(const Trace& trace, AtomicFile& file);

}  // namespace perfgate
