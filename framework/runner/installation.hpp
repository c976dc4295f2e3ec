#pragma once

#include <optional>
#include <string_view>

#include "framework/model/problem.hpp"
#include "framework/system/process.hpp"

namespace perfgate {

/// The folder that holds this program's `bin`.
Path installed_prefix();

/// A file that is installed with this program, found from the program's own place so that the tree
/// can be moved. Throws an Error if it is missing.
Path installed_file(std::string_view name);

/// Has every process that starts with `variables` load the installed library `name`. `scratch` may
/// get a link to it.
void preload(Variables& variables, std::string_view name, const Path& scratch);

/// Whether this build's probe can record GPU work.
bool built_with_cuda();

/// Words for it if not.
std::optional<Problem> why_no_tracing();

}  // namespace perfgate
