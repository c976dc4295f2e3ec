#pragma once

#include "framework/compare/diff.hpp"
#include "framework/model/report.hpp"

namespace perfgate {

/// Gives the judged `report` of `diff` its idle split and, if a check failed or moved far while
/// undecided, its findings. It stays as it is without a baseline that was used.
void diagnose(WorkloadReport& report, const Diff& diff);

}  // namespace perfgate
