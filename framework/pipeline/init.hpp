#pragma once

#include <string>
#include <vector>

#include "framework/system/files.hpp"

namespace perfgate {

/// Runs `command` once on our terminal, writes a suite for it to `file`, and returns the suite.
/// Throws an Error, before anything runs, if `file` exists or cannot be written, and InvalidRun if
/// the command fails or records are lost.
std::string init_suite(const std::vector<std::string>& command, const Path& file);

}  // namespace perfgate
