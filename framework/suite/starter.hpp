#pragma once

#include <string>
#include <vector>

#include "framework/model/trace.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

/// A short, commented suite for `command`, fitted to the `trace` of one run of it. Its budgets are
/// wide enough for unchanged code to pass. `cwd` is relative to the suite's folder.
std::string starter_suite(const std::vector<std::string>& command, const Path& cwd,
                          const Trace& trace);

}  // namespace perfgate
