#pragma once

#include <map>
#include <set>

#include "framework/model/trace.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

/// The processes that made a CUDA context on each device. An id can repeat, since each process
/// reports the one that it has in its own namespace.
using ContextOwners = std::map<DeviceId, std::multiset<ProcessId>>;

/// Joins the spool files that one run's processes left in `folder` into a finished Trace. Ranges
/// that were never closed last until `end`.
///
/// Damage, and any sign of missing records, becomes one of the trace's losses. The caller knows
/// what it asked the probe for, and fills in `captured`. `owners` is filled in if it is given.
Trace read_spool(const Path& folder, Nanos end, ContextOwners* owners = nullptr);

/// What a workload that is still running has recorded.
struct Snapshot {
  /// Without the ranges and kernels of a process from its first call whose work has not come.
  Trace trace;
  ContextOwners owners;
  /// No record of any process is missing up to here.
  Nanos whole_until{};
};

/// As `read_spool`, while the files grow. `now` must have been read before this is called.
///
/// A copy or a graph may be empty, and never have a record. One from before `since` is taken to be,
/// and a later one once it has been silent for ten seconds.
Snapshot read_live_spool(const Path& folder, Nanos now, Nanos since);

}  // namespace perfgate
