#include "framework/importers/chrome/timeline.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "framework/base/error.hpp"
#include "framework/importers/chrome/event.hpp"
#include "framework/importers/common/copy_names.hpp"
#include "framework/model/cupti_codes.hpp"

namespace perfgate::chrome {
namespace {

/// Ids wider than ours, such as pthread handles, keep the low bits, in which they differ.
std::uint32_t narrow(Fields::Number number, Fields::Number otherwise = {}) {
  return static_cast<std::uint32_t>(number.value_or(otherwise.value_or(0)));
}

/// Kineto describes a copy in its name, "Memcpy HtoD (Pageable -> Device)", and Cuspy in arguments.
std::pair<CopyKind, HostMemory> describe_copy(const Event& event) {
  if (const Fields& fields = event.fields; fields.copy_kind) {
    return copy_from_cupti(*fields.copy_kind, fields.source_kind.value_or(0),
                           fields.destination_kind.value_or(0));
  }
  const auto has = [&](auto... words) {
    return ((event.name.find(words) != std::string::npos) || ...);
  };
  const CopyKind kind = copy_kind_from_name(event.name);
  if (kind == CopyKind::d2d || kind == CopyKind::p2p) {
    return {kind, HostMemory::none};
  }
  if (has("Pageable", "Pinned")) {
    return {kind, has("Pageable") ? HostMemory::pageable : HostMemory::pinned};
  }
  const bool known = has("->") && !has("(Unknown", "Unknown)", "Host");
  return {kind, known ? HostMemory::none : HostMemory::unknown};
}

Likeness likeness_of(const Event& event) {
  if (event.category == Category::unknown) {
    return Likeness::none;
  }
  const Fields& fields = event.fields;
  return event.only_kineto || fields.correlation || (fields.device && fields.stream)
             ? Likeness::certain
             : Likeness::ambiguous;
}

class Collector {
 public:
  Collector(JsonReader& json, MergedRanks& ranks, Trace& trace)
      : json_(json), ranks_(ranks), trace_(trace) {}

  Likeness read_all() {
    Likeness likeness = Likeness::none;
    while (json_.next_element()) {
      read_event(json_, event_);
      likeness = std::max(likeness, likeness_of(event_));
      add();
    }
    return likeness;
  }

 private:
  void add() {
    switch (event_.category) {
      case Category::kernel: return add_kernel();
      case Category::copy: return add_copy();
      case Category::memset: return trace_.memsets.push_back({operation(), bytes()});
      case Category::graph_run: return trace_.graph_runs.push_back({operation()});
      case Category::call: return add_call();
      case Category::annotation: return add_annotation();
      case Category::os_call:
        return trace_.spans.push_back(span(SpanKind::os_call, event_.name, interval()));
      case Category::device_sample: return add_sample();
      case Category::host_work: return trace_.captured.add(Activity::ranges);
      case Category::unknown: return add_if_memory();
      case Category::unused: return;
    }
  }

  void add_kernel() {
    const Fields& fields = event_.fields;
    // Kineto gives only the sum of the two kinds of shared memory.
    const std::uint32_t dynamic = narrow(fields.dynamic_shared);
    const LaunchShape shape{fields.grid, fields.block, narrow(fields.registers),
                            narrow(fields.shared) - dynamic, dynamic};
    trace_.kernels.push_back({operation(), trace_.names.intern(event_.name),
                              trace_.shapes.intern(shape), narrow(fields.graph_node)});
    if (const Kernel& kernel = trace_.kernels.back();
        !event_.process_group.empty() && kernel.correlation != 0) {
      trace_.process_groups[{kernel.device, kernel.correlation}] =
          trace_.names.intern(event_.process_group);
    }
  }

  void add_copy() {
    const auto [kind, host_memory] = describe_copy(event_);
    trace_.copies.push_back(
        {operation(), kind, host_memory, bytes(), std::max(narrow(event_.fields.copy_count), 1U)});
  }

  void add_call() {
    const std::string_view name = wire::plain_call_name(event_.name);
    trace_.calls.emplace_back(span(wire::classify_call(name), name, interval())).correlation =
        narrow(event_.fields.correlation);
    // HIP's calls come in the same category, but we cannot tell which of them wait or allocate.
    if (name.starts_with("cu")) {
      trace_.captured.add(Activity::calls);
    }
  }

  void add_annotation() {
    const bool instant = event_.phase == 'i' || event_.phase == 'I';
    trace_.spans.push_back(instant ? span(SpanKind::mark, event_.name, {start(), start()})
                                   : span(SpanKind::range, event_.name, interval()));
    trace_.spans.back().domain = trace_.names.intern(event_.domain);
    trace_.captured.add(Activity::ranges);
  }

  void add_sample() {
    DeviceSample& sample = trace_.device_samples.emplace_back(event_.fields.sample);
    sample.time = start();
    sample.device = narrow(event_.fields.id);
  }

  void add_if_memory() {
    constexpr std::int64_t cuda = 1;
    const Fields& fields = event_.fields;
    if (fields.reserved && fields.device_type == cuda && event_.name == "[memory]") {
      trace_.memory.push_back(
          {start(), process(), device(narrow(fields.memory_device)), *fields.reserved});
      trace_.captured.add(Activity::memory);
    }
  }

  Nanos start() const {
    if (!event_.fields.start) {
      json_.fail("an event has no valid 'ts'");
    }
    return Nanos(*event_.fields.start);
  }

  Interval as_written() const {
    if (event_.phase != 'X' || !event_.fields.duration) {
      json_.fail("an event is not complete: it needs \"ph\": \"X\" and a valid 'dur'");
    }
    return {start(), start() + Nanos(*event_.fields.duration)};
  }

  /// A negative duration, which marks an unfinished event, becomes zero as in newer Kineto.
  Interval interval() const {
    const auto [begin, end] = as_written();
    return {begin, std::max(begin, end)};
  }

  ProcessId process() { return ranks_.process(event_.rank_label, narrow(event_.fields.pid)); }
  DeviceId device(DeviceId id) { return ranks_.device(event_.rank_label, id); }

  Operation operation() {
    const Fields& fields = event_.fields;
    return {.time = as_written(),
            .process = narrow(fields.process),
            .device = device(narrow(fields.device, fields.pid)),
            .stream = narrow(fields.original_stream, narrow(fields.stream, fields.tid)),
            .graph = narrow(fields.graph),
            .correlation = narrow(fields.correlation)};
  }

  Span span(SpanKind kind, std::string_view name, Interval time) {
    const Fields& fields = event_.fields;
    return {time, process(), narrow(fields.thread, fields.tid), trace_.names.intern(name), kind};
  }

  std::optional<std::uint64_t> bytes() const {
    return event_.fields.bytes.value_or(-1) >= 0 ? event_.fields.bytes : std::nullopt;
  }

  JsonReader& json_;
  MergedRanks& ranks_;
  Trace& trace_;
  Event event_;
};

}  // namespace

Likeness read_timeline(JsonReader& json, MergedRanks& ranks, Trace& trace) {
  return Collector(json, ranks, trace).read_all();
}

void settle_timeline(Trace& trace, Nanos base) {
  const auto shift = [&](Nanos& time) {
    if (!is_possible(time) || !is_possible(time + base)) {
      throw Error("", "an event's time is out of range", "copy or record the file again");
    }
    time += base;
  };
  const auto shift_both_ends = [&](Interval& time) {
    shift(time.start);
    shift(time.end);
  };
  for_each_time(trace, shift_both_ends, shift);

  std::ranges::stable_sort(trace.memory, {}, &MemoryChange::time);
  std::map<std::pair<ProcessId, DeviceId>, std::int64_t> totals;
  for (MemoryChange& change : trace.memory) {
    const std::int64_t total = change.bytes;
    change.bytes = total - std::exchange(totals[{change.process, change.device}], total);
  }
  std::erase_if(trace.memory, [](const MemoryChange& change) { return change.bytes == 0; });
  trace.memory.shrink_to_fit();
}

}  // namespace perfgate::chrome
