#pragma once

#include <array>
#include <string>
#include <string_view>

#include "framework/system/files.hpp"

namespace perfgate {

/// Whether a line of `text` opens a conflict, as git marks one.
bool has_merge_conflict(std::string_view text);

/// Our version and theirs of a `file` that has conflicts. While the merge goes on, git has both
/// whole. After that they are put together from the marks, and so share what merged cleanly.
std::array<std::string, 2> sides_of_conflict(const Path& file);

}  // namespace perfgate
