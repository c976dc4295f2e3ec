#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reporters/document/terminal.hpp"

/// Where text goes on a terminal. It is already printable, and may hold colour codes.
namespace perfgate::doc {

/// `text` for a place `margin` columns from the left, broken at spaces to stay within 100. Further
/// lines are indented to that place, and a word that is too long stays whole.
std::string wrap(std::string_view text, std::size_t margin);

/// The lines of a table, with a header if any column has a heading.
std::string lay_out(std::vector<ShownColumn> columns, std::size_t indent, Colour colour);

}  // namespace perfgate::doc
