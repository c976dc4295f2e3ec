#pragma once

#include <string>

#include "framework/model/report.hpp"
#include "framework/model/window.hpp"

namespace perfgate {

/// Judges the files that `after` matches against those that `before` matches, one file a run, under
/// the default budgets for what both sides measured. Throws an Error if a pattern matches nothing
/// or a file cannot be read.
Report diff_files(const std::string& before, const std::string& after, Window window);

}  // namespace perfgate
