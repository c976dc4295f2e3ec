#pragma once

#include "framework/model/trace.hpp"

/// The fields of a trace file, in order, stated once for reading and writing. `io` is the reader or
/// the writer. Any change here needs a new `k_trace_version`, and must keep the old layout
/// readable.
namespace perfgate::trace_layout {

void operation(auto& io, auto& event) {
  io.interval(event.time);
  io.delta(event.correlation);
  io(event.process, event.device, event.stream, event.graph);
}

void host_event(auto& io, auto& event) {
  io.interval(event.time);
  io.name(event.name);
  io(event.process, event.thread);
}

void shape(auto& io, auto& launch) {
  auto& [grid, block, registers, static_shared, dynamic_shared] = launch;
  io(grid.x, grid.y, grid.z, block.x, block.y, block.z, registers, static_shared, dynamic_shared);
}

void kernel(auto& io, auto& event, auto& shapes) {
  operation(io, event);
  io.name(event.name);
  io.spelled_out(event.shape, shapes, [&](auto& launch) { shape(io, launch); });
  io(event.graph_node);
}

void copy(auto& io, auto& event, int version) {
  operation(io, event);
  io.choice(event.kind, CopyKind::p2p);
  io.choice(event.host_memory, HostMemory::pinned);
  io(event.bytes);
  if (version >= 3) {
    io(event.count);
  }
}

void memset(auto& io, auto& event) {
  operation(io, event);
  io(event.bytes);
}

void call(auto& io, auto& event) {
  host_event(io, event);
  io.delta(event.correlation);
  io.choice(event.kind, CallKind::profiler_stop);
}

void range(auto& io, auto& event) {
  host_event(io, event);
  io.name(event.domain);
}

void memory_change(auto& io, auto& event) {
  io.time(event.time);
  io(event.process, event.device, event.bytes);
}

void device_sample(auto& io, auto& sample) {
  io.time(sample.time);
  io(sample.device, sample.utilization_percent, sample.memory_bytes, sample.sm_megahertz,
     sample.memory_megahertz, sample.milliwatts, sample.celsius, sample.millijoules,
     sample.throttle_reasons);
}

void counter(auto& io, auto& entry) {
  io.name(entry.kernel);
  io(entry.device, entry.metric, entry.unit, entry.launches, entry.min, entry.max, entry.mean);
}

void counting(auto& io, auto& counted) {
  io.list(counted.counters, [&](auto& name) { io(name); });
  io.list(counted.parts, [&](auto& name) { io(name); });
  io.list(counted.launches, [&](auto& launch) {
    io.time(launch.time);
    io.name(launch.kernel);
    shape(io, launch.shape);
    io(launch.process, launch.device, launch.phase);
    io.choice(launch.waits_for_peers, true);
    io.list(launch.values, [&](auto& value) { io(value); });
    io.expect(launch.values.empty() || launch.values.size() == counted.parts.size());
  });
}

void whole(auto& io, auto& trace, int version) {
  auto& [gpu, driver, cuda, cpu, cpu_count, machine] = trace.environment;
  io(trace.captured, gpu, driver, cuda, cpu, cpu_count, machine, trace.command);
  io.list(trace.losses, [&](auto& loss) { io(loss.cause, loss.remedy); });
  io.list(trace.devices, [&](auto& device) { io(device.id, device.name, device.uuid); });
  io.interval(trace.usage.lifetime);
  io(trace.usage.cpu_time, trace.usage.peak_rss, trace.names);
  io.list(trace.kernels, [&](auto& event) { kernel(io, event, trace.shapes); });
  io.list(trace.copies, [&](auto& event) { copy(io, event, version); });
  io.list(trace.memsets, [&](auto& event) { memset(io, event); });
  io.list(trace.graph_runs, [&](auto& event) { operation(io, event); });
  io.list(trace.calls, [&](auto& event) { call(io, event); });
  io.list(trace.ranges, [&](auto& event) { range(io, event); });
  io.list(trace.marks, [&](auto& event) { range(io, event); });
  io.list(trace.memory, [&](auto& event) { memory_change(io, event); });
  io.list(trace.os_calls, [&](auto& event) { host_event(io, event); });
  io.list(trace.device_samples, [&](auto& sample) { device_sample(io, sample); });
  io.list(trace.counters, [&](auto& entry) { counter(io, entry); });
  if (version >= 2) {
    counting(io, trace.counting);
  }
  if (version >= 3) {
    io.list(trace.blind_spots, [&](auto& spot) {
      io.choice(spot.activity, Activity::benchmarks);
      io(spot.cause);
    });
  }
}

}  // namespace perfgate::trace_layout
