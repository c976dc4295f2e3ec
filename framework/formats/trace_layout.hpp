#pragma once

#include "framework/model/trace.hpp"

/// The fields of a trace file, in order, stated once for reading and writing. `io` is the reader or
/// the writer. Older versions share these parts, so a change needs a new `k_trace_version` and a
/// migration. A new kind of span or context needs neither, nor does a new section of `extras`.
namespace perfgate::trace_layout {

void operation(auto& io, auto& event) {
  io.interval(event.time);
  io.delta(event.correlation);
  io(event.process, event.device, event.stream, event.graph);
}

void span(auto& io, auto& event) {
  io.interval(event.time);
  io.name(event.name);
  io(event.process, event.thread);
}

void shape(auto& io, auto& launch) {
  auto& [grid, block, registers, static_shared, dynamic_shared] = launch;
  io(grid.x, grid.y, grid.z, block.x, block.y, block.z, registers, static_shared, dynamic_shared);
}

/// All that the source said of itself, and the names that events refer to.
void description(auto& io, auto& trace) {
  auto& [gpu, driver, cuda, cpu, cpu_count, machine] = trace.environment;
  io(trace.captured, gpu, driver, cuda, cpu, cpu_count, machine, trace.command);
  io.list(trace.losses, [&](auto& loss) { io(loss.cause, loss.remedy); });
  io.list(trace.devices, [&](auto& device) { io(device.id, device.name, device.uuid); });
  io.interval(trace.usage.lifetime);
  io(trace.usage.cpu_time, trace.usage.peak_rss);
  io.interned(trace.names, [&](auto& name) { io(name); });
}

void work_and_calls(auto& io, auto& trace) {
  io.list(trace.kernels, [&](auto& kernel) {
    operation(io, kernel);
    io.name(kernel.name);
    io.spelled_out(kernel.shape, trace.shapes, [&](auto& launch) { shape(io, launch); });
    io(kernel.graph_node);
  });
  io.list(trace.copies, [&](auto& copy) {
    operation(io, copy);
    io(copy.kind, copy.host_memory, copy.bytes);
    io.expect(copy.kind <= CopyKind::p2p && copy.host_memory <= HostMemory::pinned);
  });
  io.list(trace.memsets, [&](auto& memset) {
    operation(io, memset);
    io(memset.bytes);
  });
  io.list(trace.graph_runs, [&](auto& run) { operation(io, run); });
  io.list(trace.calls, [&](auto& call) {
    span(io, call);
    io.delta(call.correlation);
    io(call.kind);
    io.expect(is_cuda_call(call.kind));
  });
}

void memory(auto& io, auto& trace) {
  io.list(trace.memory, [&](auto& change) {
    io.time(change.time);
    io(change.process, change.device, change.bytes);
  });
}

void tensor_levels(auto& io, auto& trace) {
  io.list(trace.tensor_levels, [&](auto& level) {
    io.time(level.time);
    io(level.process, level.device, level.bytes);
  });
}

void readings(auto& io, auto& trace) {
  io.list(trace.device_samples, [&](auto& sample) {
    io.time(sample.time);
    io(sample.device, sample.utilization_percent, sample.memory_bytes, sample.sm_megahertz,
       sample.memory_megahertz, sample.milliwatts, sample.celsius, sample.millijoules,
       sample.throttle_reasons);
  });
  io.list(trace.counters, [&](auto& entry) {
    io.name(entry.kernel);
    io(entry.device, entry.metric, entry.unit, entry.launches, entry.min, entry.max, entry.mean);
  });
}

void counting(auto& io, auto& counted) {
  io.list(counted.counters, [&](auto& name) { io(name); });
  io.list(counted.parts, [&](auto& name) { io(name); });
  io.list(counted.launches, [&](auto& launch) {
    io.time(launch.time);
    io.name(launch.kernel);
    shape(io, launch.shape);
    io(launch.process, launch.device, launch.phase, launch.waits_for_peers);
    io.list(launch.values, [&](auto& value) { io(value); });
    io.expect(launch.values.empty() || launch.values.size() == counted.parts.size());
  });
}

void contexts(auto& io, auto& trace) {
  io.interned(trace.contexts, [&](auto& context) {
    io.name(context.name);
    io.name(context.file);
    io(context.parent, context.kind, context.line);
    io.expect(context.parent < trace.contexts.size());
  });
  for_each_span(trace, [&](auto& event) {
    io(event.context);
    io.expect(event.context < trace.contexts.size());
  });
  if (trace.captured.has(Activity::stacks)) {
    io.list(trace.node_origins, [&](auto& node) {
      io(node.process, node.graph, node.graph_node, node.context);
      io.expect(node.context < trace.contexts.size());
    });
  }
}

/// Named sections of bytes that a reader can do without. This version writes none, and passes over
/// any that a later one adds.
void extras(auto& io) {
  std::vector<std::pair<std::string, std::string>> sections;
  io.list(sections, [&](auto& section) { io(section.first, section.second); });
}

void whole(auto& io, auto& trace) {
  description(io, trace);
  work_and_calls(io, trace);
  std::ranges::for_each(trace.copies, [&](auto& copy) { io(copy.count); });
  io.list(trace.spans, [&](auto& event) {
    span(io, event);
    io.name(event.domain);
    io(event.kind);
    io.expect(!is_cuda_call(event.kind));
  });
  contexts(io, trace);
  memory(io, trace);
  readings(io, trace);
  counting(io, trace.counting);
  io.list(trace.processes, [&](auto& one) { io(one.id, one.rank, one.host, one.clock_offset); });
  io.list(trace.blind_spots, [&](auto& spot) {
    io(spot.activity, spot.cause);
    io.expect(spot.activity <= Activity::stacks);
  });
  if (trace.captured.has(Activity::tensors)) {
    tensor_levels(io, trace);
  }
  extras(io);
}

}  // namespace perfgate::trace_layout
