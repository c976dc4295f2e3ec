#pragma once

#include "framework/model/trace.hpp"
#include "framework/system/sqlite/database.hpp"

namespace perfgate {

/// Lists an export's GPUs in `trace`. Its events keep their CUDA device numbers unless processes
/// disagree on what those mean, as under CUDA_VISIBLE_DEVICES; then they get the profiler's.
void read_nsys_devices(const sqlite::Database& database, Trace& trace);

}  // namespace perfgate
