#include <array>
#include <cstring>
#include <map>
#include <optional>
#include <utility>

#include "framework/importers/common/profiler_trace.hpp"
#include "framework/importers/sqlite/callback_names.hpp"
#include "framework/importers/sqlite/cupti_records.hpp"
#include "framework/importers/sqlite/database_file.hpp"
#include "framework/importers/sqlite/importers.hpp"
#include "framework/importers/sqlite/rows.hpp"
#include "framework/model/cupti_codes.hpp"

namespace perfgate {
namespace {

// CUpti_ActivityFlag.
constexpr std::uint32_t k_marker_instant = 1;
constexpr std::uint32_t k_marker_start = 2;
constexpr std::uint32_t k_marker_end = 4;

/// As nvidia-smi prints it; empty unless `blob` has 16 bytes.
std::string uuid_from_blob(std::string_view blob) {
  std::array<std::uint8_t, 16> bytes{};
  if (blob.size() != bytes.size()) {
    return {};
  }
  std::memcpy(bytes.data(), blob.data(), bytes.size());
  return gpu_uuid_text(bytes);
}

/// From a CUpti_ActivityUnifiedMemoryCounterKind; nothing for page faults and the like.
std::optional<CopyKind> migration_kind(std::int64_t code) {
  switch (code) {
    case 1: return CopyKind::h2d;
    case 2: return CopyKind::d2h;
    case 8: return CopyKind::p2p;
    default: return std::nullopt;
  }
}

class NvprofReader {
 public:
  explicit NvprofReader(const sqlite::Database& database) : database_(database) {}

  Trace read() && {
    read_calls("CUPTI_ACTIVITY_KIND_RUNTIME", runtime_call_name);
    read_calls("CUPTI_ACTIVITY_KIND_DRIVER", driver_call_name);
    read_markers();
    read_gpu_work();
    read_migrations();
    for (Rows row(database_, "CUPTI_ACTIVITY_KIND_DEVICE"); row.next();) {
      trace_.devices.push_back(
          {row.word("id"), std::string(text(row, "name")), uuid_from_blob(row.text("uuid"))});
    }
    return std::move(trace_);
  }

 private:
  /// String 0 is a placeholder for none.
  std::string_view text(const Rows& row, std::string_view column) {
    const std::int64_t id = row.find(column).value_or(0);
    return id == 0 ? std::string_view() : strings_[id];
  }

  void read_calls(std::string_view table, std::string (*name_of)(std::int64_t)) {
    for (Rows row(database_, table); row.next();) {
      process_ = row.word("processId");
      const Span event{{row.time("start"), row.time("end")}, process_, row.word("threadId")};
      add_recorded_call(trace_, event, name_of(row.integer("cbid")), row);
    }
  }

  void add_marker(const Rows& row, SpanKind kind, Nanos end) {
    // A CUpti_ActivityObjectKindId, which for a marker is a process and a thread.
    std::array<std::uint32_t, 2> owner{process_, 0};
    if (const std::string_view blob = row.text("objectId"); blob.size() >= sizeof owner) {
      std::memcpy(owner.data(), blob.data(), sizeof owner);
    }
    process_ = owner[0];
    const NameId name = trace_.names.intern(text(row, "name"));
    trace_.spans.push_back({{row.time("timestamp"), end}, process_, owner[1], name, kind});
    trace_.spans.back().domain = trace_.names.intern(text(row, "domain"));
  }

  /// A range is two rows with one id, in either order. Its start is missing if profiling began
  /// late.
  void read_markers() {
    std::map<std::int64_t, std::size_t> started;
    std::map<std::int64_t, Nanos> ended;
    for (Rows row(database_, "CUPTI_ACTIVITY_KIND_MARKER"); row.next();) {
      const std::uint32_t flags = row.word("flags");
      if ((flags & k_marker_instant) != 0) {
        add_marker(row, SpanKind::mark, row.time("timestamp"));
      } else if ((flags & k_marker_start) != 0) {
        started[row.integer("id")] = trace_.spans.size();
        add_marker(row, SpanKind::range, k_still_open);
      } else if ((flags & k_marker_end) != 0) {
        ended[row.integer("id")] = row.time("timestamp");
      }
    }
    for (const auto& [id, end] : ended) {
      if (const auto range = started.find(id); range != started.end()) {
        trace_.spans[range->second].time.end = end;
      }
    }
  }

  Operation operation(const Rows& row) const {
    // Old versions number a runtime call and the driver call within it separately.
    const std::uint32_t runtime_call = row.word("runtimeCorrelationId");
    return {.time = {row.time("start"), row.time("end")},
            .process = process_,
            .device = static_cast<DeviceId>(row.integer("deviceId")),
            .stream = row.word("streamId"),
            .graph = row.word("graphId"),
            .correlation = runtime_call != 0 ? runtime_call : row.word("correlationId")};
  }

  void read_gpu_work() {
    for (const char* table : {"CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL", "CUPTI_ACTIVITY_KIND_KERNEL",
                              "CUPTI_ACTIVITY_KIND_CDP_KERNEL"}) {
      for (Rows row(database_, table); row.next();) {
        const NameId name = trace_.names.intern(strings_[row.integer("name")]);
        trace_.kernels.push_back({operation(row), name, trace_.shapes.intern(launch_shape(row)),
                                  row.word("graphNodeId")});
      }
    }
    for (const char* table : {"CUPTI_ACTIVITY_KIND_MEMCPY", "CUPTI_ACTIVITY_KIND_MEMCPY2"}) {
      for (Rows row(database_, table); row.next();) {
        const auto [kind, host] =
            copy_from_cupti(row.integer("copyKind"), row.word("srcKind"), row.word("dstKind"));
        trace_.copies.push_back({operation(row), kind, host, row.size("bytes")});
      }
    }
    for (Rows row(database_, "CUPTI_ACTIVITY_KIND_MEMSET"); row.next();) {
      trace_.memsets.push_back({operation(row), row.size("bytes")});
    }
  }

  /// The oldest versions have running totals here, without a start.
  void read_migrations() {
    for (Rows row(database_, "CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER"); row.next();) {
      if (const auto kind = migration_kind(row.integer("counterKind")); kind && row.find("start")) {
        const Operation work{.time = {row.time("start"), row.time("end")},
                             .process = process_,
                             .device = row.word(kind == CopyKind::h2d ? "dstId" : "srcId")};
        trace_.copies.push_back({work, *kind, HostMemory::none, row.size("value")});
      }
    }
  }

  const sqlite::Database& database_;
  StringTable strings_{database_, "StringTable", "_id_"};
  /// A file holds one process, which only its host events name.
  ProcessId process_ = 0;
  Trace trace_;
};

Trace read_nvprof_database(const Path& path) {
  const sqlite::Database database = open_intact(path);
  Trace trace = NvprofReader(database).read();
  drop_nested_calls(trace.calls);
  assess_cuda_events(trace);
  close_open_ranges(trace);
  // nvprof records NVTX along with any timeline.
  if (trace.captured != Activities{} || !trace.spans.empty()) {
    trace.captured.add(Activity::ranges);
  }
  finish_profiler_trace(trace);
  return trace;
}

}  // namespace

Importer nvprof_database_importer() {
  return {.name = "nvprof-db",
          .summary = "nvprof database (.nvvp, .nvprof)",
          .recognises = [](const Candidate& file) { return profiler_of(file) == Profiler::nvprof; },
          .read = read_nvprof_database};
}

}  // namespace perfgate
