#pragma once

#include "framework/model/origins.hpp"
#include "framework/origins/source_tree.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// Throws InvalidRun unless `trace` has stacks.
void require_stacks(const Trace& trace);

/// Where all that `window` owns came from. However large the program, the result is small enough
/// for a baseline: its lightest stacks lose their library frames, and then all of them.
Origins summarise_origins(const TraceView& window, SourceTree& tree);

/// Adds those of processes that ran at the same time, within the same bounds.
void add_origins(Origins& sum, Origins more);

}  // namespace perfgate
