#pragma once

#include <string>
#include <vector>

#include "framework/system/files.hpp"

namespace perfgate {

/// Replaces each baseline in `folder` that has a merge conflict with the side that was measured
/// later, and returns a phrase on each. Throws an Error, and changes nothing, if a side is no
/// baseline.
std::vector<std::string> resolve_conflicts(const Path& folder);

}  // namespace perfgate
