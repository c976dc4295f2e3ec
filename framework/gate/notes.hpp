#pragma once

#include "framework/compare/diff.hpp"
#include "framework/model/report.hpp"

namespace perfgate {

/// Adds to a report that has its checks what its reader should know of how they were measured, and
/// what to do next.
void add_notes(WorkloadReport& report, const Diff& diff);

}  // namespace perfgate
