#pragma once

#include <span>

#include "framework/model/events.hpp"

namespace perfgate {

/// CUPTI before 13.2 gives work inside a conditional node no correlation. This gives it that of the
/// latest graph launch that can have been running: one that was made before the work began, and
/// whose other nodes, if it has any, had begun too.
///
/// `calls` and `work` are one process's; `work` is all that it did inside graphs, in any order.
void correlate_conditional_work(std::span<const Span> calls, std::span<Operation* const> work);

}  // namespace perfgate
