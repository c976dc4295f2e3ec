#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "framework/suite/starter/starter.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

/// Is given a program's output as it comes, several times a second, even if there is none.
using Echo = std::function<void(std::string_view)>;

/// Runs `command` once as a gate would, or until it has made steps enough, and writes a suite for
/// it to `file`. Throws an Error, before anything runs, if `file` exists or cannot be written, and
/// InvalidRun if the command fails or records are lost.
Starter init_suite(const std::vector<std::string>& command, const Path& file, const Echo& echo);

}  // namespace perfgate
