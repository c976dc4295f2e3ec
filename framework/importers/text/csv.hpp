#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "framework/system/files.hpp"

namespace perfgate {

/// Calls `visit` on each line of `text` that holds more than separators and white space, without
/// its ending. An Error from it is given `path` and the line, and `remedy` if it has none.
void for_each_line(const Path& path, std::string_view text, std::string_view remedy,
                   const std::function<void(std::string_view)>& visit);

/// The fields of one line, unquoted (RFC 4180) and trimmed; nothing if a quote is left open.
std::optional<std::vector<std::string>> csv_fields(std::string_view line, char separator);

/// "SrcMemType", "Src Mem Type" and "src_mem_type" are one heading, with this spelling.
std::string heading_key(std::string_view heading);

/// A table whose fields are found by heading. Mistakes throw an Error without a place.
class CsvTable {
 public:
  CsvTable(std::vector<std::string> headings, char separator);

  /// The table that `line` is the header of, with commas, semicolons or tabs, if `is_wanted`.
  static std::optional<CsvTable> headed_by(std::string_view line,
                                           bool (*is_wanted)(const CsvTable&));

  /// As they were written.
  const std::vector<std::string>& headings() const { return headings_; }
  char separator() const { return separator_; }
  bool has(std::string_view heading) const;

  /// Makes `line` the current row. It must have a field for each heading up to `last`, or for all.
  void read_row(std::string_view line, std::string_view last = {});
  /// The same, but false in place of an Error.
  bool try_row(std::string_view line, std::string_view last = {});

  /// Empty for a column that the table lacks.
  const std::string& text(std::string_view heading) const;
  const std::string& text(std::size_t column) const { return row_.at(column); }

  /// The number that starts a field, and what follows it. Where the separator is not a comma, a
  /// decimal comma is accepted, as spreadsheets write it. A mark that may separate thousands is
  /// not.
  std::pair<double, std::string> measure(std::string_view heading) const;

  /// A field that is a number from 0 to `most`, and nothing else.
  double number(std::string_view heading, double most) const;

  /// The same for a whole number.
  std::uint64_t count(std::string_view heading, double most) const;

  /// Says that a field is not the number that it should be.
  [[noreturn]] void reject(std::string_view heading) const;

 private:
  void refuse_grouping(std::string_view heading, char mark) const;

  std::vector<std::string> headings_;
  /// By `heading_key`.
  std::unordered_map<std::string, std::size_t> columns_;
  char separator_;
  std::vector<std::string> row_;
};

}  // namespace perfgate
