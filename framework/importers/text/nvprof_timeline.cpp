#include <fmt/format.h>

#include <charconv>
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

/// Takes the " [1099]" that older versions append to a kernel's name off it, and returns the id.
std::uint32_t take_launch_id(std::string& name) {
  const std::size_t open = name.rfind(" [");
  std::uint32_t id = 0;
  if (open == std::string::npos || !name.ends_with(']') ||
      std::from_chars(&name[open + 2], &name.back(), id).ptr != &name.back()) {
    return 0;
  }
  name.erase(open);
  return id;
}

HostMemory host_memory_of(const CsvTable& table, CopyKind kind) {
  const auto either_is = [&](std::string_view type) {
    return table.text("SrcMemType") == type || table.text("DstMemType") == type;
  };
  if (either_is("Pageable") || either_is("Pinned")) {
    return either_is("Pageable") ? HostMemory::pageable : HostMemory::pinned;
  }
  const bool on_devices = kind == CopyKind::d2d || kind == CopyKind::p2p || either_is("Managed");
  return on_devices ? HostMemory::none : HostMemory::unknown;
}

}  // namespace

void NvprofTimeline::add_row(Trace& trace, const CsvTable& table, ProcessId process) {
  if (factors_.empty()) {
    read_units(table);
    return;
  }
  constexpr std::string_view copy_prefix = "[CUDA memcpy ";
  std::string name = table.text("Name");
  if (name.starts_with("[Unified Memory Memcpy")) {
    add_migration(trace, table, process);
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
  Operation work{.time = time(table),
                 .process = process,
                 .device = nvprof_device(trace, table),
                 .stream = small_number(table, "Stream"),
                 .correlation = small_number(table, "Correlation_ID")};
  const auto bytes =
      table.text("Size").empty() ? std::nullopt : std::optional(scaled(table, "Size"));
  if (is_copy) {
    const CopyKind kind = copy_kind_from_name(name);
    trace.copies.push_back({work, kind, host_memory_of(table, kind), bytes});
  } else if (is_memset) {
    trace.memsets.push_back({work, bytes});
  } else {
    work.correlation = std::max(work.correlation, take_launch_id(name));
    trace.kernels.push_back({work, trace.names.intern(name), trace.shapes.intern(shape(table))});
  }
}

void NvprofTimeline::add_migration(Trace& trace, const CsvTable& table, ProcessId process) const {
  const CopyKind kind = copy_kind_from_name(table.text("Name"));
  Copy copy{{.time = time(table), .process = process, .device = nvprof_device(trace, table)},
            // A page never moves within a device.
            kind == CopyKind::d2d ? CopyKind::p2p : kind,
            HostMemory::none};
  for (const char* heading : {k_migrated, "Size"}) {
    if (factors_.contains(heading) && !table.text(heading).empty()) {
      copy.bytes = scaled(table, heading);
    }
  }
  trace.copies.push_back(copy);
}

Interval NvprofTimeline::time(const CsvTable& table) const {
  const Nanos start(scaled(table, "Start"));
  return {start, start + Nanos(scaled(table, "Duration"))};
}

void NvprofTimeline::read_units(const CsvTable& table) {
  for (const char* heading : {"Start", "Duration"}) {
    const std::string& unit = table.text(heading);
    if (unit != "s" && unit != "ms" && unit != "us" && unit != "ns") {
      throw Error("", fmt::format("the row of units has '{}' under '{}'", unit, heading));
    }
    factors_[heading] = parse_quantity("1" + unit).value;
  }
  for (const char* heading : {"Size", k_migrated, "Static SMem", "Dynamic SMem"}) {
    if (const std::optional<double> bytes = nvprof_bytes_in(table.text(heading))) {
      factors_[heading] = *bytes;
    }
  }
}

std::uint64_t NvprofTimeline::scaled(const CsvTable& table, const std::string& heading) const {
  if (table.text(heading).empty() && heading.ends_with("SMem")) {
    return 0;
  }
  const auto factor = factors_.find(heading);
  if (factor == factors_.end()) {
    throw Error("", fmt::format("the row of units gives none for '{}'", heading));
  }
  return std::llround(table.number(heading, 4e18 / factor->second) * factor->second);
}

LaunchShape NvprofTimeline::shape(const CsvTable& table) const {
  const auto dimensions = [&](const std::string& what) {
    return Dim3{small_number(table, what + " X"), small_number(table, what + " Y"),
                small_number(table, what + " Z")};
  };
  return {dimensions("Grid"), dimensions("Block"), small_number(table, "Registers Per Thread"),
          static_cast<std::uint32_t>(scaled(table, "Static SMem")),
          static_cast<std::uint32_t>(scaled(table, "Dynamic SMem"))};
}

}  // namespace perfgate
