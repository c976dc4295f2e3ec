#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "framework/system/files.hpp"

struct sqlite3;
struct sqlite3_stmt;

/// A thin owner of SQLite's handles. Every failure is an Error without a place.
namespace perfgate::sqlite {

/// A prepared statement. Its Database must outlive it.
class Statement {
 public:
  /// Starts over with `values` as the parameters: numbers, text, or optionals, whose absence is
  /// NULL. Text is made valid UTF-8.
  template <typename... Values>
  void bind(const Values&... values) {
    reset();
    [[maybe_unused]] int index = 0;
    (bind_one(++index, values), ...);
  }

  /// Moves to the next row, and returns whether there is one.
  bool step();

  /// Executes a statement that gives no rows.
  template <typename... Values>
  void run(const Values&... values) {
    bind(values...);
    step();
  }

  int column_count() const;
  std::string_view column_name(int column) const;
  bool is_null(int column) const;
  /// Nothing unless the cell holds an integer.
  std::optional<std::int64_t> integer(int column) const;
  double real(int column) const;
  /// The bytes of text or a blob, valid until the next `step`; empty for NULL.
  std::string_view text(int column) const;

 private:
  friend class Database;
  explicit Statement(sqlite3_stmt* handle);

  void reset();
  void bind_integer(int index, std::int64_t value);
  void bind_one(int index, std::integral auto value) {
    bind_integer(index, static_cast<std::int64_t>(value));
  }
  void bind_one(int index, double value);
  void bind_one(int index, std::string_view value);
  void bind_one(int index, std::nullopt_t);
  template <typename Value>
  void bind_one(int index, const std::optional<Value>& value) {
    value ? bind_one(index, *value) : bind_one(index, std::nullopt);
  }

  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

class Database {
 public:
  /// Opens a file that nothing is changing. It takes no locks and makes no files beside it.
  static Database read_only(const Path& path);
  /// Opens a file that will be thrown away if writing fails, so without a journal.
  static Database draft(const Path& path);

  /// Runs one or more statements, and ignores their rows.
  void execute(const std::string& sql);
  Statement prepare(std::string_view sql) const;
  bool has_table(std::string_view name) const;

 private:
  Database(const Path& path, std::string_view options, int flags);

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace perfgate::sqlite
