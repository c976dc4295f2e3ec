#pragma once

#include <vector>

#include "framework/model/provenance.hpp"
#include "framework/model/report.hpp"

namespace perfgate {

/// What differs between two Measurements besides the code: the machine, the command and its
/// variables.
std::vector<Difference> find_differences(const Provenance& baseline, const Provenance& current);

}  // namespace perfgate
