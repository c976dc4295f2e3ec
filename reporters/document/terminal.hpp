#pragma once

#include <string>
#include <string_view>

#include "reporters/document/document.hpp"

namespace perfgate {

/// Whether output may hold colour codes.
enum class Colour { off, on };

/// `text` in the colour of `tone`. Empty text stays empty.
std::string paint(std::string_view text, Tone tone, Colour colour);

/// Lines for a terminal or a CI log, with prose wrapped at 100 columns and no trailing spaces. No
/// text can act as a terminal code or as a GitHub workflow command.
std::string to_terminal(const doc::Blocks& blocks, Colour colour);

}  // namespace perfgate
