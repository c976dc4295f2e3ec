#pragma once

#include <cstdint>
#include <map>

#include "framework/model/trace.hpp"
#include "framework/system/sqlite/database.hpp"

/// The groups of tables in an export in Nsight Systems' layout, a source file each.
namespace perfgate {

/// How one of our own exports fits a trace into Nsight Systems' tables. The defaults suit theirs.
struct NsysEncoding {
  /// What the file's times count from.
  Nanos origin{};
  /// The process and thread ids that were too wide, by the numbers that stand in for them.
  std::map<std::uint32_t, std::uint32_t> wide_ids;
  /// The column with a kernel's name as the trace is to have it.
  const char* kernel_name = "demangledName";
};

/// The events of an export, unsorted. Devices are still numbered as each process saw them.
Trace read_nsys_events(const sqlite::Database& database, const NsysEncoding& encoding);

/// Lists an export's GPUs in `trace`. Its events keep their CUDA device numbers unless processes
/// disagree on what those mean, as under CUDA_VISIBLE_DEVICES; then they get the profiler's.
void read_nsys_devices(const sqlite::Database& database, Trace& trace);

/// Adds to the events of a file from Nsight Systems what it says about the recording: the machine,
/// what was captured and what was lost.
void read_nsys_session(const sqlite::Database& database, Trace& trace);

/// The finished trace of a database that `perfgate export` wrote. `path` names the file in errors.
Trace read_own_export(const sqlite::Database& database, const Path& path);

}  // namespace perfgate
