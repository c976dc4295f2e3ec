#pragma once

#include "framework/model/trace.hpp"
#include "framework/system/sqlite/database.hpp"

namespace perfgate {

/// Fills Nsight Systems' tables, with times counted from `origin`.
void write_event_tables(const sqlite::Database& database, const Trace& trace, Nanos origin);

}  // namespace perfgate
