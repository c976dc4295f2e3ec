#pragma once

#include <cstddef>
#include <optional>

#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// A limit on host time, in whole percent, that unchanged code passes in a few pairs which take
/// turns of `in_turn` steps. Nothing if that is no tighter than the default.
std::optional<double> limit_in_turns(const TraceView& window, std::size_t in_turn);

}  // namespace perfgate
