#pragma once

#include <map>
#include <vector>

#include "framework/model/summaries.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// One sample of each seat that did work in `window`; nothing if there is only one seat.
std::vector<RankSummary> summarise_ranks(const TraceView& window);

/// Adds one more run's `summaries` to those in `all`, which stay sorted.
void add_ranks(std::vector<RankSummary>& all, const std::vector<RankSummary>& summaries);

}  // namespace perfgate
