#pragma once

#include "framework/model/trace.hpp"

/// GPU work whose times cannot be true. Each function records what it finds as a loss.
namespace perfgate {

/// Drops work that ends before it starts, or has a time of zero, as CUPTI leaves one that it could
/// not collect. Times must still be the file's own.
void drop_untimed_work(Trace& trace);

/// Cuts short the work of a finished trace that outlasts later work of its stream, or a sync that
/// waited for it, so that one record does not swamp a summary. Also notices work that is timed long
/// before its launch. The trace stays finished.
void clip_impossible_times(Trace& trace);

}  // namespace perfgate
