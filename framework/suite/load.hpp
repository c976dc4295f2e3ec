#pragma once

#include <string_view>

#include "framework/model/suite.hpp"
#include "framework/system/files.hpp"
#include "framework/system/process.hpp"

namespace perfgate {

/// Reads a suite file: applies its defaults, makes a workload of each matrix combination, and
/// expands `${NAME}` from the matrix and `environment`. The suite has at least one workload.
/// Throws an Error with the place, cause and remedy of the first mistake.
Suite load_suite(const Path& file, const Variables& environment);

/// `load_suite` for `text` as the contents of `file`, which need not exist.
Suite parse_suite(std::string_view text, const Path& file, const Variables& environment);

}  // namespace perfgate
