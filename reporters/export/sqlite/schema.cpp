#include "reporters/export/sqlite/schema.hpp"

#include <fmt/format.h>

#include <array>
#include <string>
#include <vector>

#include "framework/base/text.hpp"

namespace perfgate {
namespace {

struct TableLayout {
  std::string_view name;
  /// A column without a type is an INTEGER.
  std::string_view columns;
};

constexpr std::string_view k_work_columns =
    "start, end, deviceId, contextId, greenContextId, streamId, correlationId, globalPid";

// Nsight Systems' schema 3.25. These tables start with `k_work_columns`.
constexpr auto k_work_tables = std::to_array<TableLayout>({
    {"CUPTI_ACTIVITY_KIND_KERNEL",
     "demangledName, shortName, mangledName, launchType, cacheConfig, registersPerThread, gridX, "
     "gridY, gridZ, blockX, blockY, blockZ, staticSharedMemory, dynamicSharedMemory, "
     "localMemoryPerThread, localMemoryTotal, gridId, sharedMemoryExecuted, graphNodeId, "
     "sharedMemoryLimitConfig, qmdBulkReleaseDone, qmdPreexitDone, qmdLastCtaDone, graphId, "
     "clusterX, clusterY, clusterZ, clusterSchedulingPolicy, maxPotentialClusterSize, "
     "maxActiveClusters, sharedMemoryRequestedPercentage, tensorSizeMinusOneElements"},
    {"CUPTI_ACTIVITY_KIND_MEMCPY",
     "bytes, copyKind, deprecatedSrcId, srcKind, dstKind, srcDeviceId, srcContextId, dstDeviceId, "
     "dstContextId, migrationCause, graphNodeId, virtualAddress, copyCount"},
    {"CUPTI_ACTIVITY_KIND_MEMSET", "value, bytes, graphNodeId, memKind"},
    {"CUPTI_ACTIVITY_KIND_GRAPH_TRACE", "graphId, graphExecId"},
});

constexpr auto k_other_tables = std::to_array<TableLayout>({
    {"StringIds", "id INTEGER PRIMARY KEY, value TEXT"},
    {"CUPTI_ACTIVITY_KIND_RUNTIME",
     "start, end, eventClass, globalTid, correlationId, nameId, returnValue, callchainId"},
    {"OSRT_API",
     "start, end, eventClass, globalTid, nameId, returnValue, nestingLevel, callchainId, "
     "argumentsId"},
    {"NVTX_EVENTS",
     "start, end, eventType, rangeId, category, color, text TEXT, globalTid, endGlobalTid, textId, "
     "domainId, uint64Value, int64Value, doubleValue REAL, uint32Value, int32Value, "
     "floatValue REAL, jsonTextId, jsonText TEXT, binaryData TEXT"},
    {"CUDA_GPU_MEMORY_USAGE_EVENTS",
     "start, globalPid, deviceId, contextId, address, pc, bytes, memKind, memoryOperationType, "
     "name TEXT, correlationId"},
    {"TARGET_INFO_GPU",
     "vmId, id, name TEXT, busLocation TEXT, isDiscrete, l2CacheSize, totalMemory, "
     "memoryBandwidth, clockRate, smCount, pwGpuId, uuid TEXT, luid, chipName TEXT, cuDevice, "
     "ctxswDevPath TEXT, ctrlDevPath TEXT, revision, nodeMask, constantMemory, maxIPC, "
     "maxRegistersPerBlock, maxShmemPerBlock, maxShmemPerBlockOptin, maxShmemPerSm, "
     "maxRegistersPerSm, threadsPerWarp, asyncEngines, maxWarpsPerSm, maxBlocksPerSm, "
     "maxThreadsPerBlock, maxBlockDimX, maxBlockDimY, maxBlockDimZ, maxGridDimX, maxGridDimY, "
     "maxGridDimZ, computeMajor, computeMinor, smMajor, smMinor"},
    {"TARGET_INFO_CUDA_DEVICE", "gpuId, cudaId, pid"},
    {"PROCESSES", "globalPid, pid, name TEXT"},
    {"ThreadNames", "nameId, priority, globalTid"},
    {"META_DATA_EXPORT", "name TEXT, value TEXT"},

    {"PERFGATE_TRACE",
     "formatVersion, timeOrigin, captured, command TEXT, gpu TEXT, driver TEXT, cuda TEXT, "
     "cpu TEXT, cpuCount, machine TEXT, processStart, processEnd, cpuTime, peakRss"},
    {"PERFGATE_PROCESSES", "id, rank, host TEXT, clockOffset"},
    {"PERFGATE_LOSSES", "cause TEXT, remedy TEXT"},
    {"PERFGATE_BLIND_SPOTS", "activity, cause TEXT"},
    {"PERFGATE_WIDE_IDS", "standIn, id"},
    {"PERFGATE_DEVICE_SAMPLES",
     "timestamp, deviceId, utilizationPercent, memoryBytes, smMegahertz, memoryMegahertz, "
     "milliwatts, celsius, millijoules, throttleReasons"},
    {"PERFGATE_COUNTERS",
     "kernel TEXT, deviceId, metric TEXT, unit TEXT, launches, min REAL, max REAL, mean REAL"},
});

struct EnumTable {
  std::string_view name;
  std::string_view rows;
};

// The values that an export can hold.
constexpr auto k_enum_tables = std::to_array<EnumTable>({
    {"ENUM_CUDA_MEMCPY_OPER",
     "(0, 'CUDA_MEMCPY_KIND_UNKNOWN', 'Unknown'),"
     "(1, 'CUDA_MEMCPY_KIND_HTOD', 'Host-to-Device'),"
     "(2, 'CUDA_MEMCPY_KIND_DTOH', 'Device-to-Host'),"
     "(8, 'CUDA_MEMCPY_KIND_DTOD', 'Device-to-Device'),"
     "(10, 'CUDA_MEMCPY_KIND_PTOP', 'Peer-to-Peer')"},
    {"ENUM_CUDA_MEM_KIND",
     "(0, 'CUDA_MEMOPR_MEMORY_KIND_PAGEABLE', 'Pageable'),"
     "(1, 'CUDA_MEMOPR_MEMORY_KIND_PINNED', 'Pinned'),"
     "(2, 'CUDA_MEMOPR_MEMORY_KIND_DEVICE', 'Device'),"
     "(4, 'CUDA_MEMOPR_MEMORY_KIND_MANAGED', 'Managed'),"
     "(7, 'CUDA_MEMOPR_MEMORY_KIND_UNKNOWN', 'Unknown')"},
    {"ENUM_CUDA_DEV_MEM_EVENT_OPER",
     "(0, 'CUDA_DEV_MEM_EVENT_OPR_ALLOCATION', 'Allocation'),"
     "(1, 'CUDA_DEV_MEM_EVENT_OPR_DEALLOCATION', 'Deallocation')"},
    {"ENUM_CUDA_KERNEL_LAUNCH_TYPE", "(0, 'CUDA_KERNEL_LAUNCH_TYPE_UNKNOWN', 'Unknown')"},
    {"ENUM_NSYS_EVENT_CLASS",
     "(0, 'TRACE_PROCESS_EVENT_CUDA_RUNTIME', 'CUDA runtime'),"
     "(1, 'TRACE_PROCESS_EVENT_CUDA_DRIVER', 'CUDA driver'),"
     "(27, 'TRACE_PROCESS_EVENT_OS_RUNTIME', 'OSRT runtime')"},
    {"ENUM_NSYS_EVENT_TYPE",
     "(34, 'NvtxMark', 'NvtxMark'),"
     "(59, 'NvtxPushPopRange', 'NvtxPushPopRange'),"
     "(75, 'NvtxDomainCreate', 'NvtxDomainCreate')"},
});

void create_table(sqlite::Database& database, std::string_view name, std::string_view columns) {
  std::vector<std::string> typed;
  for (const std::string_view part : split(columns, ',')) {
    const std::string_view column = trim(part);
    typed.push_back(
        fmt::format("{}{}", column, column.find(' ') == std::string::npos ? " INTEGER" : ""));
  }
  database.execute(fmt::format("CREATE TABLE {} ({})", name, fmt::join(typed, ", ")));
}

}  // namespace

void create_export_schema(sqlite::Database& database) {
  for (const auto& [name, columns] : k_work_tables) {
    create_table(database, name, fmt::format("{}, {}", k_work_columns, columns));
  }
  for (const auto& [name, columns] : k_other_tables) {
    create_table(database, name, columns);
  }
  for (const auto& [name, rows] : k_enum_tables) {
    create_table(database, name, "id INTEGER PRIMARY KEY, name TEXT, label TEXT");
    database.execute(fmt::format("INSERT INTO {} VALUES {}", name, rows));
  }
  database.execute(
      "INSERT INTO META_DATA_EXPORT VALUES ('EXPORT_PRODUCT_NAME', 'perfgate'),"
      "('EXPORT_SCHEMA_VERSION', '3.25.0'), ('EXPORT_SCHEMA_VERSION_MAJOR', '3'),"
      "('EXPORT_SCHEMA_VERSION_MINOR', '25'), ('EXPORT_SCHEMA_VERSION_MICRO', '0')");
}

sqlite::Statement insert_into(const sqlite::Database& database, std::string_view table,
                              std::string_view columns) {
  const std::vector<char> marks(split(columns, ',').size(), '?');
  return database.prepare(
      fmt::format("INSERT INTO {} ({}) VALUES ({})", table, columns, fmt::join(marks, ", ")));
}

}  // namespace perfgate
