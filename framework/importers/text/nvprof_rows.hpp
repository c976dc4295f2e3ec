#pragma once

#include <map>
#include <optional>
#include <string>

#include "framework/importers/text/csv.hpp"
#include "framework/model/trace.hpp"

/// The kinds of table in an nvprof log. Mistakes throw an Error without a place.
namespace perfgate {

/// Adds the current row's device, "GeForce GTX 1080 Ti (0)", to the trace and returns its id.
DeviceId nvprof_device(Trace& trace, const CsvTable& table);

/// Bytes in "B" to "TB", which nvprof counts in 1024s; nothing for any other unit.
std::optional<double> nvprof_bytes_in(std::string_view unit);

/// Reads the rows of --print-gpu-trace, the first of which gives the units.
class NvprofTimeline {
 public:
  void add_row(Trace& trace, const CsvTable& table, ProcessId process);

 private:
  void read_units(const CsvTable& table);
  void add_migration(Trace& trace, const CsvTable& table, ProcessId process) const;
  Interval time(const CsvTable& table) const;
  std::uint64_t scaled(const CsvTable& table, const std::string& heading) const;
  LaunchShape shape(const CsvTable& table) const;

  /// Nanoseconds or bytes in each column's unit.
  std::map<std::string, double> factors_;
};

/// Reads a row of --metrics or --events. False if it has no value.
bool add_nvprof_counter(Trace& trace, const CsvTable& table);

}  // namespace perfgate
