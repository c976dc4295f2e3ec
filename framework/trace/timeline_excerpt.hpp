#pragma once

#include <cstddef>
#include <memory>

#include "framework/model/excerpt.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

inline constexpr std::size_t k_most_excerpt_bars = 100'000;
inline constexpr std::size_t k_most_excerpt_lanes = 96;

/// All that ran during the one of median length among the `timed_steps` of `window`, or without
/// steps, during the whole window. Null if nothing ran.
std::shared_ptr<const Excerpt> excerpt_of(const TraceView& window);

}  // namespace perfgate
