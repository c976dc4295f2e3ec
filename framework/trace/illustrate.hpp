#pragma once

#include <cstddef>
#include <memory>

#include "framework/model/illustration.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

inline constexpr std::size_t k_most_step_points = 500;
inline constexpr std::size_t k_most_outline_bars = 1500;

/// Of the process that has the most steps in `window`; null if none has any.
std::shared_ptr<const StepTimes> step_times_in(const TraceView& window);

/// Those times, and the excerpt of `window` with its outline.
Illustration illustrate(const TraceView& window);

}  // namespace perfgate
