#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "framework/system/files.hpp"

namespace perfgate {

/// Throws an Error without a place if a shell pattern is too long, or its braces stand for too many
/// alternatives.
void check_file_pattern(std::string_view pattern);

/// The files that a shell pattern matches, sorted. A relative pattern is looked up in `folder`,
/// whose own name is never a pattern. A file of exactly that name matches itself. Throws an Error
/// if the pattern fails `check_file_pattern`.
std::vector<Path> matching_files(const Path& folder, const std::string& pattern);

}  // namespace perfgate
