#pragma once

#include "framework/model/report.hpp"
#include "reporters/document/document.hpp"

namespace perfgate {

/// What happened: "passed", "failed", or "undecided" if nothing but inconclusive checks keeps the
/// gate from passing; "skipped" if it had nothing to judge. A pass with inconclusive checks has the
/// tone of a warning.
///
/// There is at least one clause. Of a gate that did not pass, they are the reasons, worst first: "2
/// checks regressed in train/mnist". Otherwise how many checks passed, and what else is worth
/// knowing.
doc::Banner headline(const Report& report);

}  // namespace perfgate
