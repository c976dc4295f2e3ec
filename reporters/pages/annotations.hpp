#pragma once

#include <string>

#include "framework/model/report.hpp"

namespace perfgate {

/// GitHub Actions workflow commands that put each failure and warning on its budget's line, the
/// worst first, and no more of a level than GitHub shows.
std::string render_annotations(const Report& report);

}  // namespace perfgate
