#pragma once

#include "framework/model/trace.hpp"
#include "framework/system/sqlite/database.hpp"

namespace perfgate {

/// Whether `perfgate export` wrote the database.
bool is_own_export(const sqlite::Database& database);

/// The trace that was exported, finished. `path` names the file in errors.
Trace read_own_export(const sqlite::Database& database, const Path& path);

}  // namespace perfgate
