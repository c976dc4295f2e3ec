#pragma once

#include <string>
#include <string_view>

#include "reporters/document/table.hpp"

namespace perfgate::doc {

inline constexpr std::string_view k_csv_line_end = "\r\n";

/// Appends a header and the rows, as RFC 4180 has them. No text can act on a terminal.
void append_csv(std::string& csv, const Table& table);

/// `value` as a CSV field. What a spreadsheet would run as a formula gets a leading apostrophe.
std::string csv_field(std::string_view value);

}  // namespace perfgate::doc
