#include "reporters/export/sqlite/sqlite.hpp"

#include <optional>

#include "framework/formats/versions.hpp"
#include "framework/system/atomic_file.hpp"
#include "framework/system/sqlite/database.hpp"
#include "reporters/export/sqlite/event_tables.hpp"
#include "reporters/export/sqlite/schema.hpp"

namespace perfgate {
namespace {

void write_description(const sqlite::Database& database, const Trace& trace, Nanos origin) {
  const auto& [gpu, driver, cuda, cpu, cpu_count, machine] = trace.environment;
  const auto& [lifetime, cpu_time, peak_rss] = trace.usage;
  const auto usage = [&](auto value) {
    return trace.captured.has(Activity::process) ? std::optional(value) : std::nullopt;
  };
  const std::uint32_t captured =
      trace.captured.bits() & ~Activities{Activity::stacks, Activity::tensors}.bits();
  insert_into(database, "PERFGATE_TRACE",
              "formatVersion, timeOrigin, captured, command, gpu, driver, cuda, cpu, cpuCount, "
              "machine, processStart, processEnd, cpuTime, peakRss")
      .run(k_sqlite_export_version, origin.count(), captured, trace.command, gpu, driver, cuda, cpu,
           cpu_count, machine, usage((lifetime.start - origin).count()),
           usage((lifetime.end - origin).count()), usage(cpu_time.count()), usage(peak_rss));

  auto processes = insert_into(database, "PERFGATE_PROCESSES", "id, rank, host, clockOffset");
  for (const auto& [id, rank, host, clock_offset] : trace.processes) {
    processes.run(id, rank, host, clock_offset.count());
  }
  auto losses = insert_into(database, "PERFGATE_LOSSES", "cause, remedy");
  for (const Problem& loss : trace.losses) {
    losses.run(loss.cause, loss.remedy);
  }
  auto blind_spots = insert_into(database, "PERFGATE_BLIND_SPOTS", "activity, cause");
  for (const auto& [activity, cause] : trace.blind_spots) {
    blind_spots.run(static_cast<int>(activity), cause);
  }
}

void write_readings(const sqlite::Database& database, const Trace& trace, Nanos origin) {
  auto samples = insert_into(database, "PERFGATE_DEVICE_SAMPLES",
                             "timestamp, deviceId, utilizationPercent, memoryBytes, smMegahertz, "
                             "memoryMegahertz, milliwatts, celsius, millijoules, throttleReasons");
  for (const DeviceSample& sample : trace.device_samples) {
    samples.run((sample.time - origin).count(), sample.device, sample.utilization_percent,
                sample.memory_bytes, sample.sm_megahertz, sample.memory_megahertz,
                sample.milliwatts, sample.celsius, sample.millijoules, sample.throttle_reasons);
  }
  auto counters = insert_into(database, "PERFGATE_COUNTERS",
                              "kernel, deviceId, metric, unit, launches, min, max, mean");
  for (const KernelCounter& counter : trace.counters) {
    counters.run(trace.names[counter.kernel], counter.device, counter.metric, counter.unit,
                 counter.launches, counter.min, counter.max, counter.mean);
  }
}

}  // namespace

void write_sqlite(const Trace& trace, AtomicFile& file) {
  sqlite::Database database = sqlite::Database::draft(file.draft());
  database.execute("BEGIN");
  create_export_schema(database);
  // Queries expect times to count from the start of the capture.
  const Nanos origin = earliest_time(trace);
  write_description(database, trace, origin);
  write_event_tables(database, trace, origin);
  write_readings(database, trace, origin);
  database.execute("COMMIT");
}

}  // namespace perfgate
