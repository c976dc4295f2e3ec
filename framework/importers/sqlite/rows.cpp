#include "framework/importers/sqlite/rows.hpp"

#include <fmt/format.h>

#include "framework/base/error.hpp"
#include "framework/model/intervals.hpp"

namespace perfgate {
namespace {

constexpr const char* k_export_again = "export the file again, whole and unedited";

/// Whether `table` is there to be read. What a table computes can be of any size and take any time,
/// however small the file, and no profiler writes such a table.
bool is_stored(const sqlite::Database& database, std::string_view table) {
  if (!database.has_table(table)) {
    return false;
  }
  sqlite::Statement computed = database.prepare(
      "SELECT 1 FROM sqlite_master WHERE name = ?1 AND type = 'table' AND rootpage = 0 "
      "UNION ALL SELECT 1 FROM pragma_table_xinfo(?1) WHERE hidden = 2");
  computed.bind(table);
  if (computed.step()) {
    throw Error("", fmt::format("table {} is computed, not stored", table), k_export_again);
  }
  return true;
}

}  // namespace

Rows::Rows(const sqlite::Database& database, std::string_view table, std::string_view condition)
    : table_(table) {
  if (is_stored(database, table)) {
    query_ = database.prepare(fmt::format("SELECT * FROM {} WHERE {}", table, condition));
    for (int index = 0; index < query_->column_count(); ++index) {
      columns_.emplace(query_->column_name(index), index);
    }
  }
}

std::optional<int> Rows::index_of(std::string_view column) const {
  const auto found = columns_.find(column);
  return found == columns_.end() ? std::nullopt : std::optional(found->second);
}

void Rows::fail(std::string_view column, std::string_view fault) const {
  throw Error("",
              index_of(column) ? fmt::format("in table {}, a row's '{}' {}", table_, column, fault)
                               : fmt::format("table {} has no column '{}'", table_, column),
              k_export_again);
}

std::optional<std::int64_t> Rows::find(std::string_view column) const {
  const std::optional<int> index = index_of(column);
  if (!index) {
    return std::nullopt;
  }
  const std::optional<std::int64_t> value = query_->integer(*index);
  if (!value && !query_->is_null(*index)) {
    fail(column, "is not an integer");
  }
  return value;
}

std::int64_t Rows::integer(std::string_view column) const {
  const std::optional<std::int64_t> value = find(column);
  if (!value) {
    fail(column, "is missing");
  }
  return *value;
}

std::int64_t Rows::non_negative(std::string_view column) const {
  const std::int64_t value = integer(column);
  if (value < 0) {
    fail(column, "is negative");
  }
  return value;
}

Nanos Rows::time(std::string_view column) const {
  const Nanos value(integer(column));
  if (!is_possible(value)) {
    fail(column, "is not a possible time");
  }
  return value;
}

double Rows::real(std::string_view column) const {
  const std::optional<int> index = index_of(column);
  if (!index || query_->is_null(*index)) {
    fail(column, "is missing");
  }
  return query_->real(*index);
}

std::uint32_t Rows::word(std::string_view column) const {
  return static_cast<std::uint32_t>(find(column).value_or(0));
}

std::optional<std::uint64_t> Rows::size(std::string_view column) const {
  return find(column) ? std::optional(non_negative(column)) : std::nullopt;
}

std::string_view Rows::text(std::string_view column) const {
  const std::optional<int> index = index_of(column);
  return index ? query_->text(*index) : std::string_view();
}

StringTable::StringTable(const sqlite::Database& database, std::string_view table,
                         std::string_view key)
    : table_(table) {
  if (is_stored(database, table)) {
    query_ = database.prepare(fmt::format("SELECT value FROM {} WHERE {} = ?", table, key));
  }
}

const std::string& StringTable::operator[](std::int64_t id) {
  if (const auto known = known_.find(id); known != known_.end()) {
    return known->second;
  }
  if (query_) {
    query_->bind(id);
    if (query_->step()) {
      return known_.emplace(id, query_->text(0)).first->second;
    }
  }
  throw Error("", fmt::format("name {} is missing from table {}", id, table_), k_export_again);
}

}  // namespace perfgate
