#include "reporters/export/sqlite/event_tables.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <optional>
#include <set>
#include <utility>

#include "framework/kernels/kernel_names.hpp"
#include "framework/model/per_name.hpp"
#include "reporters/export/sqlite/global_ids.hpp"
#include "reporters/export/sqlite/schema.hpp"

namespace perfgate {
namespace {

// Rows of the ENUM tables.
enum CopyCode { unknown_copy = 0, htod = 1, dtoh = 2, dtod = 8, ptop = 10 };
enum MemoryCode { pageable = 0, pinned = 1, on_device = 2, managed = 4, unknown_memory = 7 };
enum ClassCode { runtime_class = 0, driver_class = 1, os_class = 27 };
enum NvtxCode { nvtx_mark = 34, nvtx_range = 59, nvtx_domain = 75 };

/// The `copyKind`, `srcKind` and `dstKind` of a copy.
std::array<int, 3> copy_codes(const Copy& copy) {
  int host = unknown_memory;
  switch (copy.host_memory) {
    case HostMemory::pageable: host = pageable; break;
    case HostMemory::pinned: host = pinned; break;
    case HostMemory::none: host = managed; break;
    case HostMemory::unknown: break;
  }
  switch (copy.kind) {
    case CopyKind::h2d: return {htod, host, on_device};
    case CopyKind::d2h: return {dtoh, on_device, host};
    case CopyKind::d2d: return {dtod, on_device, on_device};
    case CopyKind::p2p: return {ptop, on_device, on_device};
    case CopyKind::other: break;
  }
  return {unknown_copy, host, unknown_memory};
}

std::optional<std::uint64_t> null_if_zero(std::uint64_t value) {
  return value == 0 ? std::nullopt : std::optional(value);
}

std::optional<std::uint64_t> node_id(const Operation& work, std::uint32_t node = 0) {
  return null_if_zero(std::uint64_t{work.graph} << 32U | node);
}

class EventWriter {
 public:
  EventWriter(const sqlite::Database& database, const Trace& trace, Nanos origin)
      : database_(database), trace_(trace), origin_(origin) {}

  void write() {
    write_kernels();
    write_other_work();
    write_calls();
    write_nvtx();
    write_memory();
    write_devices();
    write_definitions();
  }

 private:
  sqlite::Statement into(std::string_view table, std::string_view columns) const {
    return insert_into(database_, table, columns);
  }

  std::int64_t time(Nanos instant) const { return (instant - origin_).count(); }

  std::int64_t process(ProcessId id) {
    processes_.insert(id);
    return ids_.process(id);
  }

  std::int64_t thread(const Span& event) {
    processes_.insert(event.process);
    return ids_.thread(event);
  }

  sqlite::Statement into_work(std::string_view table, std::string_view columns) const {
    return into(table, fmt::format("start, end, deviceId, streamId, correlationId, globalPid, {}",
                                   columns));
  }

  void add_work(sqlite::Statement& insert, const Operation& work, const auto&... rest) {
    devices_used_.insert({work.process, work.device});
    insert.run(time(work.time.start), time(work.time.end), work.device, work.stream,
               null_if_zero(work.correlation), process(work.process), rest...);
  }

  /// `mangledName` is the name as the trace has it, also where that is not mangled.
  void write_kernels() {
    auto insert =
        into_work("CUPTI_ACTIVITY_KIND_KERNEL",
                  "demangledName, shortName, mangledName, launchType, gridX, gridY, gridZ, "
                  "blockX, blockY, blockZ, registersPerThread, staticSharedMemory, "
                  "dynamicSharedMemory, graphNodeId, graphId");
    PerName spellings(trace_.names, [&](const std::string& name) {
      return std::pair{strings_.intern(demangle(name)), strings_.intern(bare_name(name))};
    });
    for (const Kernel& kernel : trace_.kernels) {
      const auto [full, bare] = spellings(kernel.name);
      const auto& [grid, block, registers, static_shared, dynamic_shared] =
          trace_.shapes[kernel.shape];
      add_work(insert, kernel, full, bare, kernel.name, 0, grid.x, grid.y, grid.z, block.x, block.y,
               block.z, registers, static_shared, dynamic_shared,
               node_id(kernel, kernel.graph_node), null_if_zero(kernel.graph));
    }
  }

  void write_other_work() {
    auto copies = into_work("CUPTI_ACTIVITY_KIND_MEMCPY",
                            "bytes, copyKind, srcKind, dstKind, graphNodeId, copyCount");
    for (const Copy& copy : trace_.copies) {
      const auto [kind, source, destination] = copy_codes(copy);
      add_work(copies, copy, copy.bytes, kind, source, destination, node_id(copy), copy.count);
    }
    auto memsets = into_work("CUPTI_ACTIVITY_KIND_MEMSET", "bytes, memKind, graphNodeId");
    for (const Memset& memset : trace_.memsets) {
      add_work(memsets, memset, memset.bytes, int{unknown_memory}, node_id(memset));
    }
    auto graphs = into_work("CUPTI_ACTIVITY_KIND_GRAPH_TRACE", "graphId");
    for (const GraphRun& run : trace_.graph_runs) {
      add_work(graphs, run, run.graph);
    }
  }

  void write_calls() {
    auto cuda = into("CUPTI_ACTIVITY_KIND_RUNTIME",
                     "start, end, eventClass, globalTid, nameId, correlationId");
    for (const Span& call : trace_.calls) {
      const int api = trace_.names[call.name].starts_with("cuda") ? runtime_class : driver_class;
      cuda.run(time(call.time.start), time(call.time.end), api, thread(call), call.name,
               null_if_zero(call.correlation));
    }
    auto os = into("OSRT_API", "start, end, eventClass, globalTid, nameId, nestingLevel");
    for (const Span& call : spans_of(trace_, SpanKind::os_call)) {
      os.run(time(call.time.start), time(call.time.end), int{os_class}, thread(call), call.name, 0);
    }
  }

  void write_nvtx() {
    auto insert = into("NVTX_EVENTS", "start, end, eventType, text, globalTid, domainId");
    std::set<std::pair<ProcessId, NameId>> domains;
    const auto add = [&](const Span& range, int type, std::optional<std::int64_t> end) {
      if (range.domain != 0 && domains.insert({range.process, range.domain}).second) {
        insert.run(time(range.time.start), std::nullopt, int{nvtx_domain},
                   trace_.names[range.domain], thread(range), range.domain);
      }
      insert.run(time(range.time.start), end, type, trace_.names[range.name], thread(range),
                 range.domain);
    };
    for (const Span& range : ranges_of(trace_)) {
      add(range, nvtx_range, time(range.time.end));
    }
    for (const Span& mark : spans_of(trace_, SpanKind::mark)) {
      add(mark, nvtx_mark, std::nullopt);
    }
  }

  void write_memory() {
    auto insert = into("CUDA_GPU_MEMORY_USAGE_EVENTS",
                       "start, globalPid, deviceId, bytes, memKind, memoryOperationType");
    for (const MemoryChange& change : trace_.memory) {
      insert.run(time(change.time), process(change.process), change.device, std::abs(change.bytes),
                 int{on_device}, change.bytes < 0);
    }
  }

  void write_devices() {
    auto gpus = into("TARGET_INFO_GPU", "vmId, id, cuDevice, name, uuid");
    for (const Device& device : trace_.devices) {
      const std::string_view uuid = device.uuid;
      gpus.run(GlobalIds::k_machine, device.id, device.id, device.name,
               uuid.substr(uuid.starts_with("GPU-") ? 4 : 0));
    }
    auto numbers = into("TARGET_INFO_CUDA_DEVICE", "gpuId, cudaId, pid");
    for (const auto& [process, device] : devices_used_) {
      numbers.run(device, device, ids_.narrow(process));
    }
  }

  /// What the events referred to.
  void write_definitions() {
    auto processes = into("PROCESSES", "globalPid, pid");
    for (const ProcessId id : processes_) {
      processes.run(ids_.process(id), ids_.narrow(id));
    }
    auto wide_ids = into("PERFGATE_WIDE_IDS", "id, standIn");
    for (const auto& [id, stand_in] : ids_.stand_ins()) {
      wide_ids.run(id, stand_in);
    }
    auto strings = into("StringIds", "id, value");
    for (NameId id = 0; id < strings_.size(); ++id) {
      strings.run(id, strings_[id]);
    }
  }

  const sqlite::Database& database_;
  const Trace& trace_;
  Nanos origin_;
  Names strings_ = trace_.names;
  GlobalIds ids_;
  std::set<ProcessId> processes_;
  std::set<std::pair<ProcessId, DeviceId>> devices_used_;
};

}  // namespace

void write_event_tables(const sqlite::Database& database, const Trace& trace, Nanos origin) {
  EventWriter(database, trace, origin).write();
}

}  // namespace perfgate
