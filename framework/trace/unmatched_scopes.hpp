#pragma once

#include "framework/trace/trace_view.hpp"

/// Words for a window or scope that selects nothing, with the names that the trace does have.
namespace perfgate {

Problem unopened_window(const Trace& trace, const Window& window);

/// For a kernel or range scope.
Problem unmatched_scope(const TraceView& window, const Scope& scope);

}  // namespace perfgate
