#pragma once

#include <vector>

#include "framework/model/trace.hpp"
#include "probes/wire/records.hpp"

namespace perfgate {

/// Adds to `trace` the changes in the physical memory that one process held, from its `records` in
/// any order, whose devices are the trace's. A pool counts with all that it keeps, and virtual
/// memory once, however often it is mapped. What is still held at `end` is released then.
///
/// Throws an Error on an impossible amount.
void add_memory_changes(Trace& trace, ProcessId process, std::vector<wire::Memory> records,
                        Nanos end);

}  // namespace perfgate
