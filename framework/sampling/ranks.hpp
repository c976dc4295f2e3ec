#pragma once

#include <span>

#include "framework/model/rank_summary.hpp"
#include "framework/model/sample.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// Sets all of a traced run's `ranks` side by side, which may come in any order. It gives `sample`
/// each one's figures, those of the slowest, and the split of `nccl_time`, in place of any that it
/// had. A seat that is taken moves to the next device. Fewer than two change nothing.
void sample_ranks(Sample& sample, std::span<const RankSummary> ranks);

/// Does both steps for the ranks of one trace, and says which ones its job has beside them.
void sample_ranks(Sample& sample, const TraceView& window);

/// Those below its `world_size` of which `trace` has no process, as by `ranks_text`; or empty.
std::string missing_ranks(const Trace& trace);

}  // namespace perfgate
