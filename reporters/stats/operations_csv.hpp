#pragma once

#include "reporters/export/exporter.hpp"

namespace perfgate {

/// A row for each kernel, copy, memset and whole-graph record, in order of start. Times are integer
/// nanoseconds, and a field is empty where it does not apply or is not known. `ranges` names those
/// open in the process at the launch, the outermost first, with " > " between them.
Exporter csv_exporter();

}  // namespace perfgate
