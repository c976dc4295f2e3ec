#pragma once

#include "framework/model/trace.hpp"
#include "framework/system/files.hpp"
#include "probes/wire/counter_plan.hpp"

namespace perfgate {

/// What the probe must profile so that `request` can be answered.
wire::CounterPlan plan_for(const CounterRequest& request);

/// Leaves that plan in `spool`. Throws an Error for too many ranges, or a deadline that is no time.
void prepare_counter_run(const CounterRequest& request, const Path& spool);

/// Whether a process that writes to `spool` has been replaying one launch beyond the deadline.
bool replay_is_overdue(const Path& spool);

/// Makes `trace`, as read from `spool`, the answer to `request`.
void finish_counter_run(Trace& trace, const CounterRequest& request, const Path& spool);

}  // namespace perfgate
