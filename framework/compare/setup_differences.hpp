#pragma once

#include <vector>

#include "framework/model/report.hpp"
#include "framework/model/run.hpp"

namespace perfgate {

/// What differs between two Runs besides the code: the machine, the command and its variables.
std::vector<Difference> find_differences(const Run& baseline, const Run& current);

}  // namespace perfgate
