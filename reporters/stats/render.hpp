#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "reporters/stats/table.hpp"
#include "reporters/terminal.hpp"

/// The three forms of a table. Any text may go in: none comes out invalid, or able to act on a
/// terminal.
namespace perfgate::tables {

struct TerminalStyle {
  /// The table's name for `--report`, which is how to see the rows left out.
  std::string_view report;
  /// For each section.
  std::size_t most_rows = 0;
  Colour colour = Colour::off;
};

/// Titled sections with empty lines between them, about 120 columns wide.
std::string to_terminal(const Table& table, const TerminalStyle& style);

/// Appends a header and the rows, as RFC 4180 has them.
void append_csv(std::string& csv, const Table& table);
inline constexpr std::string_view k_csv_line_end = "\r\n";

/// `value` as a CSV field. What a spreadsheet would run as a formula gets a leading apostrophe.
std::string csv_field(std::string_view value);

/// Appends an array with an object for each row, which has no keys for empty cells, or else a
/// mapping. It is indented as a member of the outermost object.
void append_json(std::string& json, const Table& table);

}  // namespace perfgate::tables
