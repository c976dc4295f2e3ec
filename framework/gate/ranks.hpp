#pragma once

#include "framework/compare/diff.hpp"
#include "framework/model/report.hpp"

namespace perfgate {

/// Gives `report` the figures of each current seat, and names the slowest in a note.
void compare_ranks(WorkloadReport& report, const Diff& diff);

}  // namespace perfgate
