#pragma once

#include <string_view>

#include "framework/system/sqlite/database.hpp"

namespace perfgate {

/// Creates every table of an export, and fills those that are the same in all of them.
void create_export_schema(sqlite::Database& database);

/// A statement that adds a row with the given comma-separated columns.
sqlite::Statement insert_into(const sqlite::Database& database, std::string_view table,
                              std::string_view columns);

}  // namespace perfgate
