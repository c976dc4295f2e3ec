#pragma once

#include <string>
#include <string_view>

#include "reporters/document/document.hpp"

namespace perfgate {

/// GitHub's Markdown, in which no text can act as markup, a mention, a link or a quick action. The
/// least important rows are left out to stay within `limit` bytes, if the essential ones do.
std::string to_markdown(const doc::Blocks& blocks, std::size_t limit = std::string::npos);

/// What `to_markdown` gave, in at most `limit` bytes: as many of its first blocks as fit, and a
/// line that says so. Empty if not even that fits.
std::string cut_markdown(std::string_view markdown, std::size_t limit);

}  // namespace perfgate
