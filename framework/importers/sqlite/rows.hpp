#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "framework/model/trace.hpp"
#include "framework/system/sqlite/database.hpp"

namespace perfgate {

/// The rows of one table, read by column name because profilers add columns in the middle.
/// A missing table has no rows. A cell of the wrong type is an Error.
class Rows {
 public:
  /// `table` and `condition` are SQL, and never come from a file.
  Rows(const sqlite::Database& database, std::string_view table, std::string_view condition = "1");

  bool next() { return query_ && query_->step(); }

  /// Nothing if the cell is NULL or the table has no such column.
  std::optional<std::int64_t> find(std::string_view column) const;
  /// These throw an Error where `find` gives nothing.
  std::int64_t integer(std::string_view column) const;
  std::int64_t non_negative(std::string_view column) const;
  Nanos time(std::string_view column) const;
  double real(std::string_view column) const;

  /// A 32-bit number, which may have been stored with a sign. Zero if absent.
  std::uint32_t word(std::string_view column) const;
  /// A number of bytes.
  std::optional<std::uint64_t> size(std::string_view column) const;
  /// Empty if absent. Valid until `next`.
  std::string_view text(std::string_view column) const;

 private:
  std::optional<int> index_of(std::string_view column) const;
  [[noreturn]] void fail(std::string_view column, std::string_view fault) const;

  std::string table_;
  std::optional<sqlite::Statement> query_;
  std::unordered_map<std::string_view, int> columns_;
};

/// A profiler's table of strings. Only those that events refer to are read, since the others can
/// hold the environment.
class StringTable {
 public:
  /// The names are SQL. The strings are in the column `value`.
  StringTable(const sqlite::Database& database, std::string_view table, std::string_view key);

  /// Throws an Error if there is no such string.
  const std::string& operator[](std::int64_t id);

 private:
  std::string table_;
  std::optional<sqlite::Statement> query_;
  std::unordered_map<std::int64_t, std::string> known_;
};

}  // namespace perfgate
