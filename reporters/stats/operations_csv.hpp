#pragma once

#include "framework/model/trace.hpp"
#include "framework/system/atomic_file.hpp"

namespace perfgate {

/// A row for each kernel, copy, memset and whole-graph record, in order of start. Times are integer
/// nanoseconds, and a field is empty where it does not apply or is not known. `ranges` names those
/// open in the process at the launch, the outermost first, with " > " between them.
void write_operations_csv(const Trace& trace, AtomicFile& file);

}  // namespace perfgate
