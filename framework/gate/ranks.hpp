#pragma once

#include "framework/compare/diff.hpp"
#include "framework/model/report.hpp"

namespace perfgate {

/// Gives `report` the figures of each current seat, and names the slowest in a note.
void compare_ranks(WorkloadReport& report, const Diff& diff);

/// Why the sums of the two do not compare, if they are over different ranks of one job; else empty.
std::string why_other_ranks(const Measurement& baseline, const Measurement& current);

}  // namespace perfgate
