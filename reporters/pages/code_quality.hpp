#pragma once

#include <string>

#include "framework/model/report.hpp"

namespace perfgate {

/// GitLab's Code Quality report, with those of the report's `line_remarks` that are on a file of
/// the repository. It is an empty list if there are none.
std::string render_code_quality(const Report& report);

}  // namespace perfgate
