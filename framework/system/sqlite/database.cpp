#include "framework/system/sqlite/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"

namespace perfgate::sqlite {
namespace {

void check(sqlite3* database, int status) {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) {
    return;
  }
  const std::string reason = printable(sqlite3_errmsg(database));
  if (status == SQLITE_CANTOPEN) {
    throw Error("", "cannot open the database: " + reason, "check the path and its permissions");
  }
  if (sqlite3_db_readonly(database, "main") == 0) {
    throw Error("", "cannot write the database: " + reason,
                "free some space, or choose another place");
  }
  throw Error("", "the database is damaged: " + reason, "copy or export the file again");
}

void check(sqlite3_stmt* statement, int status) {
  check(sqlite3_db_handle(statement), status);
}

std::string uri_of(const Path& path, std::string_view options) {
  std::string name = std::filesystem::absolute(path).string();
  for (const char special : {'%', '?', '#'}) {
    name = replace_all(name, {&special, 1}, fmt::format("%{:02X}", int{special}));
  }
  return fmt::format("file://{}?{}", name, options);
}

}  // namespace

Statement::Statement(sqlite3_stmt* handle) : handle_(handle, sqlite3_finalize) {}

void Statement::reset() {
  sqlite3_reset(handle_.get());
}

bool Statement::step() {
  const int status = sqlite3_step(handle_.get());
  check(handle_.get(), status);
  return status == SQLITE_ROW;
}

void Statement::bind_integer(int index, std::int64_t value) {
  check(handle_.get(), sqlite3_bind_int64(handle_.get(), index, value));
}

void Statement::bind_one(int index, double value) {
  check(handle_.get(), sqlite3_bind_double(handle_.get(), index, value));
}

void Statement::bind_one(int index, std::string_view value) {
  // SQLite stores any bytes, but its clients refuse a whole query for one that is not UTF-8.
  const std::string text = valid_utf8(value);
  check(handle_.get(), sqlite3_bind_text64(handle_.get(), index, text.c_str(), text.size(),
                                           SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind_one(int index, std::nullopt_t) {
  check(handle_.get(), sqlite3_bind_null(handle_.get(), index));
}

int Statement::column_count() const {
  return sqlite3_column_count(handle_.get());
}

std::string_view Statement::column_name(int column) const {
  return sqlite3_column_name(handle_.get(), column);
}

bool Statement::is_null(int column) const {
  return sqlite3_column_type(handle_.get(), column) == SQLITE_NULL;
}

std::optional<std::int64_t> Statement::integer(int column) const {
  if (sqlite3_column_type(handle_.get(), column) != SQLITE_INTEGER) {
    return std::nullopt;
  }
  return sqlite3_column_int64(handle_.get(), column);
}

double Statement::real(int column) const {
  return sqlite3_column_double(handle_.get(), column);
}

std::string_view Statement::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column))};
}

Database::Database(const Path& path, std::string_view options, int flags)
    : handle_(nullptr, sqlite3_close_v2) {
  sqlite3* opened = nullptr;
  const int status = sqlite3_open_v2(uri_of(path, options).c_str(), &opened,
                                     flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  check(opened, status);
}

Database Database::read_only(const Path& path) {
  return {path, "immutable=1", SQLITE_OPEN_READONLY};
}

Database Database::draft(const Path& path) {
  // Nobody else knows of a draft, and some network file systems have no locks.
  Database database(path, "nolock=1", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  database.execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
  return database;
}

void Database::execute(const std::string& sql) {
  check(handle_.get(), sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

Statement Database::prepare(std::string_view sql) const {
  sqlite3_stmt* prepared = nullptr;
  check(handle_.get(), sqlite3_prepare_v2(handle_.get(), sql.data(), static_cast<int>(sql.size()),
                                          &prepared, nullptr));
  return Statement(prepared);
}

bool Database::has_table(std::string_view name) const {
  Statement query = prepare("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?");
  query.bind(name);
  return query.step();
}

}  // namespace perfgate::sqlite
