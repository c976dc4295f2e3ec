#pragma once

#include <optional>
#include <vector>

#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {

/// The lines behind `cause`, which explains `share` of the slowdown, the heaviest first. Together
/// they claim no more time than it does, or than the gate measured.
std::vector<Site> sites_of(Cause cause, std::optional<double> share, const Evidence& evidence);

/// Gives `report`, which has its findings, the stack trees of both sides, or else the reason why
/// origins were wanted in vain.
void report_origins(WorkloadReport& report, const Evidence& evidence);

}  // namespace perfgate::diagnosis
