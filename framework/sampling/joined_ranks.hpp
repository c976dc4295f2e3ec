#pragma once

#include <vector>

#include "framework/model/trace.hpp"

namespace perfgate {

/// One trace from those of a run's ranks, which must be in their order and not none. A single one
/// stays as it is. Processes and devices are numbered anew. Times are moved to the first one's
/// clock, so that collectives end together, or for a rank without any, so that it starts with it.
///
/// Some ranks may be picked to stand for a job, but if most are there, the others count as lost.
Trace join_ranks(std::vector<Trace> ranks);

}  // namespace perfgate
