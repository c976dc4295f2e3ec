#include "framework/importers/chrome/jax.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/importers/chrome/timeline.hpp"
#include "framework/importers/chrome/xla_events.hpp"
#include "framework/importers/common/copy_names.hpp"
#include "framework/importers/common/dimensions.hpp"
#include "framework/importers/common/profiler_trace.hpp"
#include "framework/model/per_name.hpp"

namespace perfgate {
namespace {

using chrome::XlaEvent;
using chrome::XlaEvents;

/// XLA keeps only so many events in the file, the earliest. Later versions raised the number.
constexpr auto k_event_caps = std::to_array<std::size_t>({1'000'000, 5'000'000});

constexpr std::string_view k_jitted_call = "PjitFunction(";

/// What XLA records beside work, in a stream or a thread.
constexpr auto k_bookkeeping_events =
    std::to_array<std::string_view>({"MemoryAlloc", "MemoryFree", "MemoryResidency", "HostRegister",
                                     "HostUnregister", "UnifiedMemory"});

/// "4096" for "size" in "kind_src:pinned size:4096"; empty if it is not there.
std::string_view detail(std::string_view details, std::string_view key) {
  for (const std::string_view word : split_at_any(details, " \n")) {
    if (word.starts_with(key) && word.substr(key.size()).starts_with(':')) {
      return word.substr(key.size() + 1);
    }
  }
  return {};
}

LaunchShape shape_in(std::string_view details) {
  const auto number = [&](std::string_view key) {
    return parse_digits<std::uint32_t>(detail(details, key)).value_or(0);
  };
  return {parse_dimensions(detail(details, "grid")), parse_dimensions(detail(details, "block")),
          number("regs"), number("static_shared"), number("dynamic_shared")};
}

/// The number in "/device:GPU:1", which the name of a host may precede.
std::optional<DeviceId> gpu_of_plane(std::string_view plane) {
  constexpr std::string_view sign = "/device:GPU:";
  const std::size_t at = plane.find(sign);
  if (at == std::string_view::npos) {
    return std::nullopt;
  }
  plane.remove_prefix(at + sign.size());
  return parse_digits<DeviceId>(plane.substr(0, plane.find(' ')));
}

/// Tracks such as "XLA Modules" and "XLA Ops" are derived from the streams, and lie over them.
bool is_derived_track(std::string_view title) {
  return title.starts_with("XLA ") || title.ends_with(" Ops") || title.ends_with(" Name Scope") ||
         title == "Source code";
}

bool is_on_host(const XlaEvents& file, const XlaEvent& event) {
  const auto plane = file.planes.find(event.pid);
  return plane != file.planes.end() && plane->second.find("/host:") != std::string::npos;
}

/// The call that a host event with a correlation id stands for. Most are named after their work.
std::string_view call_behind(std::string_view name) {
  if (name.starts_with("Memcpy") || name.starts_with("Memset")) {
    return name.starts_with("Memcpy") ? "cuMemcpyAsync" : "cuMemsetAsync";
  }
  const bool is_call =
      name.size() > 2 && name.starts_with("cu") && name[2] >= 'A' && name[2] <= 'Z';
  if (is_call || std::ranges::count(k_bookkeeping_events, name) > 0) {
    return name.substr(0, name.find(' '));
  }
  return "cuLaunchKernel";
}

using ThreadTimes = std::map<ThreadId, IntervalSet>;

/// When each thread of the host was in an event for which `holds`.
ThreadTimes times_in(const XlaEvents& file, bool (*holds)(const XlaEvent&, std::string_view name)) {
  std::map<ThreadId, std::vector<Interval>> parts;
  for (const XlaEvent& event : file.events) {
    if (is_on_host(file, event) && holds(event, file.texts[event.name])) {
      parts[event.tid].push_back(
          {event.time.start, std::max(event.time.end, event.time.start + Nanos(1))});
    }
  }
  ThreadTimes times;
  for (auto& [thread, own] : parts) {
    times.emplace(thread, std::move(own));
  }
  return times;
}

bool captures_graph(const XlaEvent& /*event*/, std::string_view name) {
  return name == "command_buffer::initialize" || name == "command_buffer::update" ||
         name.find("graph.capture") != std::string_view::npos;
}

bool is_runtimes(const XlaEvent& event, std::string_view name) {
  return event.is_internal || name.starts_with(k_jitted_call) ||
         name.starts_with("backend_compile");
}

class XlaTimeline {
 public:
  explicit XlaTimeline(const XlaEvents& file)
      : file_(file),
        captures_(times_in(file, captures_graph)),
        in_runtime_(times_in(file, is_runtimes)) {
    for (const auto& [pid, plane] : file.planes) {
      if (const std::optional<DeviceId> device = gpu_of_plane(plane)) {
        gpus_[pid] = *device;
      }
    }
  }

  Trace build() && {
    PerName shape_of(file_.texts, [&](std::string_view details) {
      return trace_.shapes.intern(shape_in(details));
    });
    for (const XlaEvent& event : file_.events) {
      if (gpus_.contains(event.pid)) {
        add_work(event, event.is_kernel ? shape_of(event.details) : 0);
      } else if (is_on_host(file_, event)) {
        event.correlation != 0 ? add_call(event) : add_range(event);
      } else if (event.is_kernel) {
        throw Error("", "a kernel is in a process that is not named as a GPU",
                    "use the trace as JAX wrote it");
      }
    }
    trace_.captured.add(Activity::ranges);
    if (!gpus_.empty()) {
      trace_.captured.add({Activity::kernels, Activity::copies});
    }
    return std::move(trace_);
  }

 private:
  void add_work(const XlaEvent& event, ShapeId shape) {
    const auto track = file_.tracks.find({event.pid, event.tid});
    const std::string_view title =
        track == file_.tracks.end() ? "" : std::string_view(track->second);
    const bool is_in_stream =
        title.starts_with("Stream #") || (event.details != 0 && !is_derived_track(title));
    const std::string& name = file_.texts[event.name];
    if (!is_in_stream || std::ranges::count(k_bookkeeping_events, name) > 0) {
      return;
    }
    const Operation work{.time = event.time,
                         .device = gpus_.at(event.pid),
                         .stream = event.tid,
                         .graph = event.graph,
                         .correlation = event.correlation};
    const std::string& details = file_.texts[event.details];
    if (!event.is_kernel && name.starts_with("Memcpy")) {
      const CopyKind kind = copy_kind_from_name(name);
      trace_.copies.push_back(
          {work, kind,
           host_memory_of(kind, detail(details, "kind_src"), detail(details, "kind_dst")),
           parse_digits<std::uint64_t>(detail(details, "size"))});
    } else if (!event.is_kernel && name.starts_with("Memset")) {
      trace_.memsets.push_back({work, parse_digits<std::uint64_t>(detail(details, "num_bytes"))});
    } else if (!event.is_kernel && event.is_whole_graph) {
      trace_.graph_runs.push_back({work});
    } else {
      trace_.kernels.push_back({work, trace_.names.intern(name), shape, event.graph_node});
    }
  }

  void add_call(const XlaEvent& event) {
    // The launches that XLA captures into a graph run nothing.
    if (captures_[event.tid].find(event.time.start)) {
      return;
    }
    const std::string_view call = call_behind(file_.texts[event.name]);
    trace_.calls.emplace_back(span_of(event, call, wire::classify_call(call))).correlation =
        event.correlation;
  }

  /// Of what XLA marks by itself, only a program's runs and its compilation are kept.
  void add_range(const XlaEvent& event) {
    constexpr std::string_view program_suffix = ":XLA GPU module";
    const std::string_view name = file_.texts[event.name];
    if (name.ends_with(program_suffix)) {
      // This is its name under our probe, by which steps are found.
      const std::string_view program = name.substr(0, name.size() - program_suffix.size());
      trace_.spans.push_back(
          span_of(event, fmt::format("XlaModule:#hlo_module={}#", program), SpanKind::range));
    } else if (name.starts_with("backend_compile")) {
      trace_.spans.push_back(span_of(event, name, SpanKind::compile));
    } else if (name.starts_with(k_jitted_call) || !in_runtime_[event.tid].find(event.time.start)) {
      trace_.spans.push_back(
          span_of(event, name, event.is_step ? SpanKind::profiler_step : SpanKind::range));
    }
  }

  Span span_of(const XlaEvent& event, std::string_view name, SpanKind kind) {
    return {.time = {event.time.start, std::max(event.time.start, event.time.end)},
            .thread = event.tid,
            .name = trace_.names.intern(name),
            .kind = kind};
  }

  const XlaEvents& file_;
  std::map<std::uint32_t, DeviceId> gpus_;
  ThreadTimes captures_;
  ThreadTimes in_runtime_;
  Trace trace_;
};

Trace read_jax_trace(const Path& path) {
  const XlaEvents file = chrome::read_xla_events(path);
  Trace trace = XlaTimeline(file).build();
  if (!trace.captured.has(Activity::kernels)) {
    trace.losses.push_back(
        {"the trace has no GPU",
         "check that JAX runs on one, and look for CUPTI's errors in its output"});
  }
  if (std::ranges::count(k_event_caps, file.count) > 0) {
    trace.losses.push_back(
        {fmt::format("XLA cut the trace short at {} events",
                     format_value(static_cast<double>(file.count), Unit::count)),
         "profile fewer steps, or set python_tracer_level to 0 in jax.profiler.ProfileOptions"});
  }
  drop_untimed_work(trace);
  chrome::settle_timeline(trace, {});
  finish_profiler_trace(trace);
  return trace;
}

bool is_jax_trace(const Candidate& file) {
  const auto has = [&](std::string_view text) { return file.head.find(text) != std::string::npos; };
  const std::string_view start = trim(file.head);
  return (start.starts_with('{') || start.starts_with('[')) && has("\"process_name\"") &&
         (has("/host:CPU\"") || has("/device:GPU:") || has("/device:TPU:")) &&
         !has("\"schemaVersion\"") && !has("\"perfgate\":");
}

}  // namespace

Importer jax_importer() {
  return {"jax", "The trace.json.gz of jax.profiler.trace", is_jax_trace, read_jax_trace};
}

}  // namespace perfgate
