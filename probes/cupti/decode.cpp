#include "probes/cupti/decode.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "probes/spool/writer.hpp"

namespace perfgate::probe {
namespace {

// Layouts have only grown since CUPTI 12.1, so these prefixes fit the records of every later one.
using KernelRecord = CUpti_ActivityKernel9;
using CopyRecord = CUpti_ActivityMemcpy5;
using PeerCopyRecord = CUpti_ActivityMemcpyPtoP4;
using MemsetRecord = CUpti_ActivityMemset4;
using MemoryRecord = CUpti_ActivityMemory3;
using PoolRecord = CUpti_ActivityMemoryPool2;
using MigrationRecord = CUpti_ActivityUnifiedMemoryCounter2;

/// From CUPTI 12.8 on, which is newer than our headers may be.
struct BatchRecord : CopyRecord {
  static constexpr std::uint32_t k_since = 26;
  std::uint64_t count = 0;
};

/// Smaller `__device__` variables, of which libraries have thousands, count as the context's own.
constexpr std::uint64_t k_smallest_variable = std::uint64_t{1} << 20U;

template <typename Record>
const Record& as(const CUpti_Activity& record) {
  return reinterpret_cast<const Record&>(record);
}

template <typename Record>
wire::Work work_of(const Record& record) {
  return {.start = static_cast<wire::Time>(record.start),
          .end = static_cast<wire::Time>(record.end),
          .device = record.deviceId,
          .stream = record.streamId,
          .correlation = record.correlationId,
          .graph = record.graphId};
}

template <typename Record>
wire::Copy copy_of(const Record& record) {
  return {work_of(record), record.bytes, record.copyKind, record.srcKind, record.dstKind};
}

wire::Kernel kernel_of(const KernelRecord& record, std::uint32_t name) {
  const auto wide = [](auto value) { return static_cast<std::uint32_t>(value); };
  const auto narrow = [](auto value) { return static_cast<std::uint16_t>(value); };
  return {.work = work_of(record),
          .name = name,
          // The upper half repeats the graph's id.
          .graph_node = wide(record.graphNodeId),
          .grid = {wide(record.gridX), wide(record.gridY), wide(record.gridZ)},
          .block = {narrow(record.blockX), narrow(record.blockY), narrow(record.blockZ)},
          .registers = record.registersPerThread,
          .static_shared = wide(record.staticSharedMemory),
          .dynamic_shared = wide(record.dynamicSharedMemory)};
}

/// A migration of managed memory belongs to no stream or call.
wire::Copy migration_of(const MigrationRecord& record) {
  const bool to_device =
      record.counterKind == CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD;
  const bool to_host =
      record.counterKind == CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH;
  const auto from_device =
      to_host ? CUPTI_ACTIVITY_MEMCPY_KIND_DTOH : CUPTI_ACTIVITY_MEMCPY_KIND_PTOP;
  return {.work = {.start = static_cast<wire::Time>(record.start),
                   .end = static_cast<wire::Time>(record.end),
                   .device = to_device ? record.dstId : record.srcId},
          .bytes = record.value,
          .copy_kind =
              static_cast<std::uint8_t>(to_device ? CUPTI_ACTIVITY_MEMCPY_KIND_HTOD : from_device),
          .source_kind = CUPTI_ACTIVITY_MEMORY_KIND_MANAGED,
          .destination_kind = CUPTI_ACTIVITY_MEMORY_KIND_MANAGED};
}

/// Nothing for host memory, and for a pool that another process pays for.
std::optional<wire::Memory> memory_of(const MemoryRecord& record, wire::Time time) {
  using enum wire::Memory::Kind;
  const CUpti_ActivityMemoryKind kind = record.memoryKind;
  const auto& pool = record.memoryPoolConfig;
  const bool is_variable = kind == CUPTI_ACTIVITY_MEMORY_KIND_DEVICE_STATIC ||
                           kind == CUPTI_ACTIVITY_MEMORY_KIND_MANAGED_STATIC;
  if (kind < CUPTI_ACTIVITY_MEMORY_KIND_DEVICE ||
      (is_variable && record.bytes < k_smallest_variable) ||
      pool.memoryPoolType == CUPTI_ACTIVITY_MEMORY_POOL_TYPE_IMPORTED) {
    return std::nullopt;
  }
  if (pool.memoryPoolType == CUPTI_ACTIVITY_MEMORY_POOL_TYPE_LOCAL) {
    return wire::Memory{time, pool.pool.size, 0, pool.address, record.deviceId, pool_used};
  }
  wire::Memory memory{time, record.bytes, record.address, record.contextId, record.deviceId};
  if (record.memoryOperationType == CUPTI_ACTIVITY_MEMORY_OPERATION_TYPE_RELEASE) {
    memory.kind = freed;
  } else if (is_variable) {
    memory.kind = loaded;
    memory.owner = wire::Memory::k_variables;
  }
  return memory;
}

void write_memory(const MemoryRecord& record, wire::Time time) {
  if (const std::optional<wire::Memory> memory = memory_of(record, time)) {
    write(*memory);
  }
  if (record.memoryKind == CUPTI_ACTIVITY_MEMORY_KIND_MANAGED ||
      record.memoryKind == CUPTI_ACTIVITY_MEMORY_KIND_MANAGED_STATIC) {
    write(wire::Caveat{wire::Caveat::Kind::managed_memory});
  }
}

/// A new pool is said to have a size, but takes no memory before its first request.
void write_pool(const PoolRecord& record, wire::Time time) {
  const bool trimmed =
      record.memoryPoolOperationType == CUPTI_ACTIVITY_MEMORY_POOL_OPERATION_TYPE_TRIMMED;
  write(wire::Memory{time, trimmed ? record.size : 0, 0, record.address, record.deviceId,
                     wire::Memory::Kind::pool_trimmed});
}

}  // namespace

void Decoder::start(std::uint32_t cupti_version, const CuptiClock& clock) {
  counts_batches_ = cupti_version >= BatchRecord::k_since;
  clock_ = clock;
}

void Decoder::decode(const CUpti_Activity& record) {
  switch (record.kind) {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: {
      const auto& kernel = as<KernelRecord>(record);
      write_work(kernel_of(kernel, names_.id_of(kernel.name)));
      break;
    }
    case CUPTI_ACTIVITY_KIND_MEMCPY: {
      wire::Copy copy = copy_of(as<CopyRecord>(record));
      if (counts_batches_) {
        copy.count = std::max(1U, static_cast<std::uint32_t>(as<BatchRecord>(record).count));
      }
      write_work(copy);
      break;
    }
    case CUPTI_ACTIVITY_KIND_MEMCPY2: write_work(copy_of(as<PeerCopyRecord>(record))); break;
    case CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER:
      write_work(migration_of(as<MigrationRecord>(record)));
      break;
    case CUPTI_ACTIVITY_KIND_MEMSET: {
      const auto& memset = as<MemsetRecord>(record);
      write_work(wire::Memset{work_of(memset), memset.bytes});
      break;
    }
    case CUPTI_ACTIVITY_KIND_MEMORY2: {
      const auto& memory = as<MemoryRecord>(record);
      write_memory(memory, clock_(memory.timestamp));
      break;
    }
    case CUPTI_ACTIVITY_KIND_MEMORY_POOL: {
      const auto& pool = as<PoolRecord>(record);
      write_pool(pool, clock_(pool.timestamp));
      break;
    }
    default: break;
  }
}

void Decoder::report_untimed() {
  if (untimed_ > 0) {
    report_loss(wire::Loss::Kind::untimed, {}, std::exchange(untimed_, 0));
  }
}

template <typename Body>
void Decoder::write_work(Body body) {
  body.work.start = clock_(body.work.start);
  body.work.end = clock_(body.work.end);
  if (body.work.start <= 0 || body.work.end < body.work.start) {
    ++untimed_;
  } else {
    write(body);
  }
}

}  // namespace perfgate::probe
