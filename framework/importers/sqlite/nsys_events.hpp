#pragma once

#include <cstdint>
#include <map>

#include "framework/model/trace.hpp"
#include "framework/system/sqlite/database.hpp"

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

}  // namespace perfgate
