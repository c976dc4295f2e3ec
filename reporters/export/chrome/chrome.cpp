#include "reporters/export/chrome/chrome.hpp"

#include <fmt/ranges.h>

#include <map>
#include <string_view>
#include <utility>

#include "framework/formats/versions.hpp"
#include "reporters/export/chrome/slices.hpp"
#include "reporters/export/chrome/tracks.hpp"
#include "reporters/export/chrome/writer.hpp"

namespace perfgate {
namespace {

using namespace chrome_export;

/// These have no place on a timeline.
constexpr Activities k_left_out{Activity::counters, Activity::benchmarks, Activity::stacks,
                                Activity::tensors};

/// Writes the member `key`, with the JSON that `json_of` makes of each item.
void write_list(Writer& out, std::string_view key, const auto& items, auto json_of) {
  out.print(R"("{}":[{}],)", key, fmt::join(std::views::transform(items, json_of), ","));
}

/// What Kineto has no place for. The command stays out: it can hold secrets, and traces get shared.
void write_own_header(const Trace& trace, Writer& out) {
  const auto& [gpu, driver, cuda, cpu, cpu_count, machine] = trace.environment;
  out.print(R"("perfgate":{{"version":{},)", k_chrome_export_version);
  out.print(R"("environment":{{"gpu":{},"driver":{},"cuda":{},"cpu":{},"cpu_count":{},)",
            json_string(gpu), json_string(driver), json_string(cuda), json_string(cpu), cpu_count);
  out.print(R"("machine":{}}},)", json_string(machine));
  if (trace.captured.has(Activity::process)) {
    const auto& [lifetime, cpu_time, peak_rss] = trace.usage;
    out.print(R"("start_ns":{},"end_ns":{},"cpu_time_ns":{},"peak_rss":{},)",
              lifetime.start.count(), lifetime.end.count(), cpu_time.count(), peak_rss);
  }
  write_list(out, "processes", trace.processes, [](const Process& process) {
    return fmt::format(R"({{"id":{},"rank":{},"host":{},"clock_offset_ns":{}}})", process.id,
                       process.rank ? fmt::to_string(*process.rank) : "null",
                       json_string(process.host), process.clock_offset.count());
  });
  write_list(out, "losses", trace.losses, [](const Problem& loss) {
    return fmt::format(R"({{"cause":{},"remedy":{}}})", json_string(loss.cause),
                       json_string(loss.remedy));
  });
  write_list(out, "blind_spots", trace.blind_spots, [](const BlindSpot& spot) {
    return fmt::format(R"({{"activity":{},"cause":{}}})", static_cast<int>(spot.activity),
                       json_string(spot.cause));
  });
  out.print("\"captured\":{}}},\n", trace.captured.bits() & ~k_left_out.bits());
}

/// Each change twice: as Kineto's event for its process, and as a counter for its device.
void write_memory(const Trace& trace, Tracks& tracks, Writer& out) {
  std::map<std::pair<ProcessId, DeviceId>, std::int64_t> held;
  std::map<DeviceId, std::int64_t> in_use;
  for (const auto& [time, process, device, bytes] : trace.memory) {
    const Track main_thread = tracks.of_thread({{time, time}, process, process});
    out.open('i', "cpu_instant_event", R"("[memory]")", main_thread, time);
    out.print(
        R"(,"s":"t","args":{{"Device Type":1,"Device Id":{},"Bytes":{},"Total Reserved":{}}}}})",
        device, bytes, held[{process, device}] += bytes);
    out.open('C', "device_memory", R"("Device memory in use")", tracks.of_device(device), time);
    out.print(R"(,"args":{{"bytes":{}}}}})", in_use[device] += bytes);
  }
}

void write_samples(const Trace& trace, Tracks& tracks, Writer& out) {
  for (const DeviceSample& sample : trace.device_samples) {
    out.open('C', "device_sample", R"("Device")", tracks.of_device(sample.device), sample.time);
    out.print(R"(,"id":"{}","args":{{)", sample.device);
    std::string_view separator;
    for (const auto& [key, member] : k_device_readings) {
      if (const DeviceSample::Reading reading = sample.*member) {
        out.print(R"({}"{}":{})", std::exchange(separator, ","), key, *reading);
      }
    }
    out.print("}}}}");
  }
}

}  // namespace

void write_chrome_trace(const Trace& trace, AtomicFile& file) {
  const Nanos base = earliest_time(trace);
  Writer out(file, base);
  out.print(R"({{"schemaVersion":1,"displayTimeUnit":"ns","baseTimeNanoseconds":{},)",
            base.count());
  write_list(out, "deviceProperties", trace.devices, [](const Device& device) {
    return fmt::format(R"({{"id":{},"name":{},"uuid":{}}})", device.id, json_string(device.name),
                       json_string(device.uuid));
  });
  write_own_header(trace, out);
  out.print(R"("traceEvents":[)");
  Tracks tracks(trace, out);
  write_slices(trace, tracks, out);
  write_memory(trace, tracks, out);
  write_samples(trace, tracks, out);
  out.print("\n]}}\n");
  out.flush();
}

}  // namespace perfgate
