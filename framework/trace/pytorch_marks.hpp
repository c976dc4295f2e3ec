#pragma once

#include <optional>
#include <string_view>

#include "framework/model/summaries.hpp"
#include "framework/trace/name_filter.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// What a range stands for if our Python hook or PyTorch's profiler made it.
enum class Marker { none, data_wait, data_fetch, optimizer_step, profiler_step, compile };

Marker marker_of(std::string_view range_name);

/// A NameFilter for the names that stand for `marker`.
inline auto marker_filter(const Names& names, Marker marker) {
  return NameFilter(names, [marker](std::string_view name) { return marker_of(name) == marker; });
}

/// Nothing if the window waited for no DataLoader.
std::optional<LoaderSummary> summarise_loader(const TraceView& window);

}  // namespace perfgate
