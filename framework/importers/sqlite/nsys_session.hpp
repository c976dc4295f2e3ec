#pragma once

#include "framework/model/trace.hpp"
#include "framework/system/sqlite/database.hpp"

namespace perfgate {

/// Adds to the events of a file from Nsight Systems what it says about the recording: the machine,
/// what was captured and what was lost.
void read_nsys_session(const sqlite::Database& database, Trace& trace);

}  // namespace perfgate
