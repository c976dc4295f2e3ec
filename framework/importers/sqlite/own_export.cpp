#include <fmt/format.h>

#include <string>

#include "framework/base/error.hpp"
#include "framework/formats/migrations/traces.hpp"
#include "framework/formats/versions.hpp"
#include "framework/importers/sqlite/nsys_tables.hpp"
#include "framework/importers/sqlite/rows.hpp"

namespace perfgate {
namespace {

/// A table that is missing is not merely empty.
void require_table(const sqlite::Database& database, const char* table) {
  if (!database.has_table(table)) {
    throw Error("", fmt::format("this export has lost its table {}", table), "export it again");
  }
}

/// Those that every version writes.
void require_tables(const sqlite::Database& database) {
  for (const char* table :
       {"CUPTI_ACTIVITY_KIND_KERNEL", "CUPTI_ACTIVITY_KIND_MEMCPY", "CUPTI_ACTIVITY_KIND_MEMSET",
        "CUPTI_ACTIVITY_KIND_GRAPH_TRACE", "CUPTI_ACTIVITY_KIND_RUNTIME", "NVTX_EVENTS", "OSRT_API",
        "CUDA_GPU_MEMORY_USAGE_EVENTS", "PERFGATE_LOSSES", "PERFGATE_WIDE_IDS",
        "PERFGATE_DEVICE_SAMPLES", "PERFGATE_COUNTERS"}) {
    require_table(database, table);
  }
}

void read_own_records(const sqlite::Database& database, Nanos origin, Trace& trace) {
  for (Rows row(database, "PERFGATE_LOSSES"); row.next();) {
    trace.losses.push_back({std::string(row.text("cause")), std::string(row.text("remedy"))});
  }
  for (Rows row(database, "PERFGATE_BLIND_SPOTS"); row.next();) {
    if (row.word("activity") > static_cast<std::uint32_t>(Activity::stacks)) {
      throw Error("", "a blind spot has no valid 'activity'", "export it again");
    }
    trace.blind_spots.push_back(
        {static_cast<Activity>(row.word("activity")), std::string(row.text("cause"))});
  }
  for (Rows row(database, "PERFGATE_PROCESSES"); row.next();) {
    trace.processes.push_back(
        {row.word("id"), row.find("rank"), std::string(row.text("host")), row.time("clockOffset")});
  }
  for (Rows row(database, "PERFGATE_DEVICE_SAMPLES"); row.next();) {
    trace.device_samples.push_back({.time = origin + row.time("timestamp"),
                                    .device = row.word("deviceId"),
                                    .utilization_percent = row.find("utilizationPercent"),
                                    .memory_bytes = row.find("memoryBytes"),
                                    .sm_megahertz = row.find("smMegahertz"),
                                    .memory_megahertz = row.find("memoryMegahertz"),
                                    .milliwatts = row.find("milliwatts"),
                                    .celsius = row.find("celsius"),
                                    .millijoules = row.find("millijoules"),
                                    .throttle_reasons = row.find("throttleReasons")});
  }
  for (Rows row(database, "PERFGATE_COUNTERS"); row.next();) {
    trace.counters.push_back({.kernel = trace.names.intern(row.text("kernel")),
                              .device = row.word("deviceId"),
                              .metric = std::string(row.text("metric")),
                              .unit = std::string(row.text("unit")),
                              .launches = row.size("launches").value_or(0),
                              .min = row.real("min"),
                              .max = row.real("max"),
                              .mean = row.real("mean")});
  }
}

}  // namespace

Trace read_own_export(const sqlite::Database& database, const Path& path) {
  Rows about(database, "PERFGATE_TRACE");
  const std::uint32_t version = about.next() ? about.word("formatVersion") : 0;
  check_version(path, "export", version, k_sqlite_export_version);
  require_tables(database);

  NsysEncoding encoding{.origin = about.time("timeOrigin"), .kernel_name = "mangledName"};
  for (Rows row(database, "PERFGATE_WIDE_IDS"); row.next();) {
    encoding.wide_ids[row.word("standIn")] = row.word("id");
  }
  Trace trace = read_nsys_events(database, encoding);
  read_nsys_devices(database, trace);
  read_own_records(database, encoding.origin, trace);
  if (version == 1) {
    migrations::ranks_from_marks(trace);
  } else {
    require_table(database, "PERFGATE_PROCESSES");
  }

  const auto text = [&](const char* column) { return std::string(about.text(column)); };
  trace.captured = Activities::from_bits(about.word("captured"));
  trace.command = text("command");
  trace.environment = {.gpu = text("gpu"),
                       .driver = text("driver"),
                       .cuda = text("cuda"),
                       .cpu = text("cpu"),
                       .cpu_count = static_cast<int>(about.word("cpuCount")),
                       .machine = text("machine")};
  if (trace.captured.has(Activity::process)) {
    trace.usage = {.lifetime = {encoding.origin + about.time("processStart"),
                                encoding.origin + about.time("processEnd")},
                   .cpu_time = about.time("cpuTime"),
                   .peak_rss = static_cast<std::uint64_t>(about.non_negative("peakRss"))};
  }
  finish(trace);
  return trace;
}

}  // namespace perfgate
