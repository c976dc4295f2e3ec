#pragma once

#include <string>

#include "framework/trace/trace_view.hpp"

/// Whether a trace may count as a run.
namespace perfgate {

/// What `window` owns. Throws InvalidRun if the trace has losses, if the window never opened, or if
/// GPU work was recorded for and the window has none. The whole run stands in for steps if none can
/// be trusted, unless another run had some.
TraceView valid_window(const Trace& trace, const Window& window);

/// `window` for further runs, once `first` is what it gave of one: they are to be cut alike.
Window settled_by(const TraceView& first, Window window);

/// What `Provenance::gpu` is for this trace.
std::string gpu_slug(const Trace& trace);

/// Throws InvalidRun if `trace` is from another GPU model than `gpu`, which is such a slug.
void require_same_gpu(const std::string& gpu, const Trace& trace);

}  // namespace perfgate
