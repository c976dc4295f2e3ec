#pragma once

#include <string_view>
#include <vector>

namespace perfgate {

/// The words and control operators of a POSIX shell script, as parts of it. A line's end is the
/// operator "\n". Quotes, substitutions and redirections are within words; comments and the bodies
/// of here-documents are left out.
std::vector<std::string_view> shell_tokens(std::string_view script);

}  // namespace perfgate
