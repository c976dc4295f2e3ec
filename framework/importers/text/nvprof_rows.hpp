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

/// Takes a number in brackets off the end of `text`, with all from `open` on: " (0)" or " [1099]".
/// Nothing, and no change, if it ends in none.
std::optional<std::uint32_t> take_bracketed(std::string& text, std::string_view open, char close);

/// Nanoseconds or bytes in the unit of each column of --print-gpu-trace.
using NvprofUnits = std::map<std::string, double>;

/// Reads the first row of such a table.
NvprofUnits read_nvprof_units(const CsvTable& table);

/// Reads any other.
void add_nvprof_work(Trace& trace, const CsvTable& table, const NvprofUnits& units,
                     ProcessId process);

/// Reads a row of --metrics or --events. False if it has no value.
bool add_nvprof_counter(Trace& trace, const CsvTable& table);

}  // namespace perfgate
