#pragma once

#include <string>

#include "framework/model/report.hpp"

namespace perfgate {

/// GitHub Actions workflow commands that put the report's `line_remarks` on their lines, and no
/// more of a level than GitHub shows.
std::string render_annotations(const Report& report);

}  // namespace perfgate
