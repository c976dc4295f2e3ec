#pragma once

#include <vector>

#include "framework/model/rank_summary.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// Whether more than one rank or device did work. It takes no pass over the events.
bool has_several_seats(const Trace& trace);

/// One summary for each rank and device that did work in `window`, in the order of their seats.
/// The processes without a rank count as one.
std::vector<RankSummary> summarise_ranks(const TraceView& window);

}  // namespace perfgate
