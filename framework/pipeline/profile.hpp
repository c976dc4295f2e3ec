#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/runner/sources/record.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

/// Whose the standard output is. If it is ours, the program's goes to standard error.
enum class Stdout { shared, ours };

/// Runs `command` once on our terminal and saves its trace in any `output`, also if the program
/// fails or is interrupted; the trace then has a loss that says so. Throws an Error, before
/// anything runs, if `output` cannot be written or the program cannot start.
Recording profile(const std::vector<std::string>& command, const Capture& capture,
                  const std::optional<Path>& output, Stdout stdout_use);

/// The same for a `launch` that the caller has prepared.
Recording profile(const Launch& launch, const Capture& capture, const std::optional<Path>& output);

}  // namespace perfgate
