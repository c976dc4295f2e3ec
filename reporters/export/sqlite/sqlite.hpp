#pragma once

#include "framework/model/trace.hpp"
#include "framework/system/atomic_file.hpp"

namespace perfgate {

/// SQLite with Nsight Systems' table and column names. A column that a trace cannot fill is NULL,
/// and what those tables have no place for is in others named PERFGATE_*.
void write_sqlite(const Trace& trace, AtomicFile& file);

}  // namespace perfgate
