#pragma once

#include <string>

#include "reporters/document/document.hpp"

namespace perfgate {

/// GitHub's Markdown, in which no text can act as markup, a mention, a link or a quick action. The
/// least important rows are left out to stay within `limit` bytes, if the essential ones do.
std::string to_markdown(const doc::Blocks& blocks, std::size_t limit = std::string::npos);

}  // namespace perfgate
