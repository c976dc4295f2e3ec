#pragma once

#include <span>

#include "framework/model/sample.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// Adds the kernel time and count of each module glob in `budgets`, backward work included, and
/// with `each`, of every module that it matches. The trace must have stacks and kernels.
void sample_modules(Sample& sample, const TraceView& window, std::span<const Budget> budgets);

}  // namespace perfgate
