#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "framework/importers/sqlite/cupti_records.hpp"
#include "framework/importers/sqlite/nsys_tables.hpp"
#include "framework/importers/sqlite/rows.hpp"
#include "framework/model/cupti_codes.hpp"

namespace perfgate {
namespace {

/// ENUM_CUDA_MEM_KIND, whose numbers are not CUPTI's.
enum class NsysMemory { device = 2, array = 3, managed = 4, unknown = 7 };

/// ENUM_NSYS_EVENT_TYPE. Those that start with `file_` were added from an .nvtxt file.
enum class NvtxType {
  mark = 34,
  push = 35,
  start = 37,
  push_pop = 59,
  start_end = 60,
  file_mark = 65,
  file_push_pop = 70,
  file_start_end = 71,
  domain = 75,
};

std::int64_t cupti_memory_kind(std::optional<std::int64_t> code) {
  return code && *code >= 0 && *code < static_cast<int>(NsysMemory::unknown) ? *code + 1 : 0;
}

/// ENUM_CUDA_MEMCPY_OPER has CUPTI's numbers, and after them three for migrations of managed
/// memory.
std::pair<CopyKind, HostMemory> describe_copy(const Rows& row) {
  switch (const std::int64_t code = row.integer("copyKind")) {
    case 11: return {CopyKind::h2d, HostMemory::none};
    case 12: return {CopyKind::d2h, HostMemory::none};
    case 13: return {CopyKind::p2p, HostMemory::none};
    default:
      return copy_from_cupti(code, cupti_memory_kind(row.find("srcKind")),
                             cupti_memory_kind(row.find("dstKind")));
  }
}

/// Whether a row among the calls only notes when tracing began or ended: ENUM_NSYS_EVENT_CLASS.
bool is_tracing_notice(const Rows& row) {
  constexpr std::array<std::uint32_t, 7> notices{10, 11, 12, 31, 32, 68, 69};
  return std::ranges::count(notices, row.word("eventClass")) > 0;
}

class NsysReader {
 public:
  NsysReader(const sqlite::Database& database, const NsysEncoding& encoding)
      : database_(database), encoding_(encoding) {}

  Trace read() && {
    read_gpu_work();
    read_calls();
    read_nvtx();
    read_memory();
    return std::move(trace_);
  }

 private:
  /// A global id has 16 bits for the machine, then 24 each for the process and the thread.
  std::uint32_t id_at(std::int64_t global, unsigned shift) const {
    const std::uint32_t id = static_cast<std::uint64_t>(global) >> shift & 0xFF'FFFFU;
    const auto wide = encoding_.wide_ids.find(id);
    return wide == encoding_.wide_ids.end() ? id : wide->second;
  }

  ProcessId process(const Rows& row, std::string_view column) const {
    return id_at(row.find(column).value_or(0), 24);
  }

  Nanos time(const Rows& row, std::string_view column) const {
    return encoding_.origin + row.time(column);
  }

  /// A node's id has its graph in the upper half.
  Operation operation(const Rows& row) const {
    const auto node = static_cast<std::uint64_t>(row.find("graphNodeId").value_or(0));
    return {.time = {time(row, "start"), time(row, "end")},
            .process = process(row, "globalPid"),
            .device = static_cast<DeviceId>(row.integer("deviceId")),
            .stream = row.word("streamId"),
            .graph = static_cast<std::uint32_t>(row.find("graphId").value_or(node >> 32U)),
            .correlation = row.word("correlationId")};
  }

  Span span(const Rows& row, SpanKind kind, Nanos end, NameId name = 0) const {
    return {.time = {time(row, "start"), end},
            .process = process(row, "globalTid"),
            .thread = id_at(row.word("globalTid"), 0),
            .name = name,
            .kind = kind};
  }

  void read_gpu_work() {
    for (Rows row(database_, "CUPTI_ACTIVITY_KIND_KERNEL"); row.next();) {
      const NameId name = trace_.names.intern(strings_[row.integer(encoding_.kernel_name)]);
      trace_.kernels.push_back(
          {operation(row), name, trace_.shapes.intern(launch_shape(row)), row.word("graphNodeId")});
    }
    for (Rows row(database_, "CUPTI_ACTIVITY_KIND_MEMCPY"); row.next();) {
      const auto [kind, host] = describe_copy(row);
      trace_.copies.push_back(
          {operation(row), kind, host, row.size("bytes"), std::max(row.word("copyCount"), 1U)});
    }
    for (Rows row(database_, "CUPTI_ACTIVITY_KIND_MEMSET"); row.next();) {
      trace_.memsets.push_back({operation(row), row.size("bytes")});
    }
    for (Rows row(database_, "CUPTI_ACTIVITY_KIND_GRAPH_TRACE"); row.next();) {
      trace_.graph_runs.push_back({operation(row)});
    }
  }

  void read_calls() {
    for (Rows row(database_, "CUPTI_ACTIVITY_KIND_RUNTIME"); row.next();) {
      if (!is_tracing_notice(row)) {
        add_recorded_call(trace_, span(row, SpanKind::call, time(row, "end")),
                          strings_[row.integer("nameId")], row);
      }
    }
    for (Rows row(database_, "OSRT_API"); row.next();) {
      if (!is_tracing_notice(row)) {
        const NameId name = trace_.names.intern(strings_[row.integer("nameId")]);
        trace_.spans.push_back(span(row, SpanKind::os_call, time(row, "end"), name));
      }
    }
  }

  NameId nvtx_text(const Rows& row) {
    const std::optional<std::int64_t> id = row.find("textId");
    const std::string_view text = row.text("text");
    return trace_.names.intern(text.empty() && id ? strings_[*id] : text);
  }

  void add_nvtx(const Rows& row, SpanKind kind, Nanos end) {
    Span& range = trace_.spans.emplace_back(span(row, kind, end, nvtx_text(row)));
    if (const std::int64_t id = row.find("domainId").value_or(0); id != 0) {
      NameId& name = domains_[{range.process, id}];
      // A part of a recording can lack the row that names a domain.
      name = name != 0 ? name : trace_.names.intern(fmt::format("domain {}", id));
      range.domain = name;
    }
  }

  void read_nvtx() {
    for (Rows row(database_, "NVTX_EVENTS",
                  fmt::format("eventType = {}", static_cast<int>(NvtxType::domain)));
         row.next();) {
      domains_[{process(row, "globalTid"), row.integer("domainId")}] = nvtx_text(row);
    }
    for (Rows row(database_, "NVTX_EVENTS"); row.next();) {
      switch (static_cast<NvtxType>(row.integer("eventType"))) {
        case NvtxType::mark:
        case NvtxType::file_mark: add_nvtx(row, SpanKind::mark, time(row, "start")); break;
        case NvtxType::push:
        case NvtxType::start:
        case NvtxType::push_pop:
        case NvtxType::start_end:
        case NvtxType::file_push_pop:
        case NvtxType::file_start_end:
          add_nvtx(row, SpanKind::range, row.find("end") ? time(row, "end") : k_still_open);
          break;
        default: break;
      }
    }
  }

  void read_memory() {
    for (Rows row(database_, "CUDA_GPU_MEMORY_USAGE_EVENTS"); row.next();) {
      const auto kind = static_cast<NsysMemory>(row.integer("memKind"));
      if (kind == NsysMemory::device || kind == NsysMemory::array || kind == NsysMemory::managed) {
        const std::int64_t bytes = row.non_negative("bytes");
        const bool is_release = row.integer("memoryOperationType") == 1;
        trace_.memory.push_back({time(row, "start"), process(row, "globalPid"),
                                 row.word("deviceId"), is_release ? -bytes : bytes});
      }
    }
  }

  const sqlite::Database& database_;
  const NsysEncoding& encoding_;
  StringTable strings_{database_, "StringIds", "id"};
  std::map<std::pair<ProcessId, std::int64_t>, NameId> domains_;
  Trace trace_;
};

}  // namespace

Trace read_nsys_events(const sqlite::Database& database, const NsysEncoding& encoding) {
  Trace trace = NsysReader(database, encoding).read();
  drop_nested_calls(trace.calls);
  close_open_ranges(trace);
  return trace;
}

}  // namespace perfgate
