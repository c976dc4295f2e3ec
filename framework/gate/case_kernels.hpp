#pragma once

#include <string>

#include "framework/compare/diff.hpp"
#include "framework/model/budget.hpp"

namespace perfgate {

/// Names the main kernel of a benchmark that ran under the probe, and says how that differs from
/// the baseline's. Empty for any other scope. `diff` must have a baseline.
std::string describe_main_kernel(const Scope& scope, const Diff& diff);

}  // namespace perfgate
