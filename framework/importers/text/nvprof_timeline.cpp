#include <fmt/format.h>

#include <cmath>

#include "framework/base/error.hpp"
#include "framework/base/units.hpp"
#include "framework/importers/common/copy_names.hpp"
#include "framework/importers/text/nvprof_rows.hpp"

namespace perfgate {
namespace {

/// The column with the size of a migration of managed memory.
constexpr const char* k_migrated = "Unified Memory";

std::uint32_t small_number(const CsvTable& table, std::string_view heading) {
  return table.text(heading).empty() ? 0
                                     : static_cast<std::uint32_t>(table.count(heading, UINT32_MAX));
}

std::uint64_t scaled(const CsvTable& table, const NvprofUnits& units, const std::string& heading) {
  if (table.text(heading).empty() && heading.ends_with("SMem")) {
    return 0;
  }
  const auto factor = units.find(heading);
  if (factor == units.end()) {
    throw Error("", fmt::format("the row of units gives none for '{}'", heading));
  }
  return std::llround(table.number(heading, 4e18 / factor->second) * factor->second);
}

Interval interval_of(const CsvTable& table, const NvprofUnits& units) {
  const Nanos start(scaled(table, units, "Start"));
  return {start, start + Nanos(scaled(table, units, "Duration"))};
}

LaunchShape shape_of(const CsvTable& table, const NvprofUnits& units) {
  const auto dimensions = [&](const std::string& what) {
    return Dim3{small_number(table, what + " X"), small_number(table, what + " Y"),
                small_number(table, what + " Z")};
  };
  return {dimensions("Grid"), dimensions("Block"), small_number(table, "Registers Per Thread"),
          static_cast<std::uint32_t>(scaled(table, units, "Static SMem")),
          static_cast<std::uint32_t>(scaled(table, units, "Dynamic SMem"))};
}

void add_migration(Trace& trace, const CsvTable& table, const NvprofUnits& units,
                   ProcessId process) {
  const CopyKind kind = copy_kind_from_name(table.text("Name"));
  Copy copy{{.time = interval_of(table, units),
             .process = process,
             .device = nvprof_device(trace, table)},
            // A page never moves within a device.
            kind == CopyKind::d2d ? CopyKind::p2p : kind,
            HostMemory::none};
  for (const char* heading : {k_migrated, "Size"}) {
    if (units.contains(heading) && !table.text(heading).empty()) {
      copy.bytes = scaled(table, units, heading);
    }
  }
  trace.copies.push_back(copy);
}

}  // namespace

NvprofUnits read_nvprof_units(const CsvTable& table) {
  NvprofUnits units;
  for (const char* heading : {"Start", "Duration"}) {
    const std::string& unit = table.text(heading);
    if (unit != "s" && unit != "ms" && unit != "us" && unit != "ns") {
      throw Error("", fmt::format("the row of units has '{}' under '{}'", unit, heading));
    }
    units[heading] = parse_quantity("1" + unit).value;
  }
  for (const char* heading : {"Size", k_migrated, "Static SMem", "Dynamic SMem"}) {
    if (const std::optional<double> bytes = nvprof_bytes_in(table.text(heading))) {
      units[heading] = *bytes;
    }
  }
  return units;
}

void add_nvprof_work(Trace& trace, const CsvTable& table, const NvprofUnits& units,
                     ProcessId process) {
  constexpr std::string_view copy_prefix = "[CUDA memcpy ";
  std::string name = table.text("Name");
  if (name.starts_with("[Unified Memory Memcpy")) {
    add_migration(trace, table, units, process);
    return;
  }
  const bool is_copy = name.starts_with(copy_prefix) && name.size() > copy_prefix.size();
  const bool is_memset = name.starts_with("[CUDA memset");
  const bool is_kernel = !table.text("Grid X").empty();
  if (!is_copy && !is_memset && !is_kernel) {
    // API calls, markers and unified memory's page faults move no bytes on a stream.
    if (!table.text("Size").empty() && !table.text("Stream").empty() &&
        !name.starts_with("[Unified Memory")) {
      throw Error("", fmt::format("'{}' has a size, but is neither a copy nor a memset", name));
    }
    return;
  }
  if (name.empty()) {
    throw Error("", "this row is cut short");
  }
  Operation work{.time = interval_of(table, units),
                 .process = process,
                 .device = nvprof_device(trace, table),
                 .stream = small_number(table, "Stream"),
                 .correlation = small_number(table, "Correlation_ID")};
  const auto bytes =
      table.text("Size").empty() ? std::nullopt : std::optional(scaled(table, units, "Size"));
  if (is_copy) {
    const CopyKind kind = copy_kind_from_name(name);
    trace.copies.push_back(
        {work, kind, host_memory_of(kind, table.text("SrcMemType"), table.text("DstMemType")),
         bytes});
  } else if (is_memset) {
    trace.memsets.push_back({work, bytes});
  } else {
    // Older versions append the id to the name.
    work.correlation = std::max(work.correlation, take_bracketed(name, " [", ']').value_or(0));
    trace.kernels.push_back(
        {work, trace.names.intern(name), trace.shapes.intern(shape_of(table, units))});
  }
}

}  // namespace perfgate
