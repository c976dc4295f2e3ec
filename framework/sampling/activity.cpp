#include "framework/sampling/activity.hpp"

#include <array>

#include "framework/model/cached_lookup.hpp"
#include "framework/trace/idle_attribution.hpp"

namespace perfgate {
namespace {

struct Sum {
  Nanos time{};
  double count = 0;
  double bytes = 0;

  void add(Nanos duration, double events = 1) {
    time += duration;
    count += events;
  }
};
/// By the kind, name and range of a subject.
using Sums = std::map<std::tuple<std::string_view, std::string_view, Phases::Id>, Sum>;

/// Runtime and driver calls, of any profiler, come to the same words. Other kinds are not summed.
constexpr auto k_purposes = std::to_array<std::pair<SpanKind, std::string_view>>({
    {SpanKind::launch, "launch"},
    {SpanKind::graph_launch, "graph launch"},
    {SpanKind::copy, "copy"},
    {SpanKind::sync, "sync"},
    {SpanKind::alloc, "alloc"},
    {SpanKind::free, "free"},
});

std::string_view route_of(const Copy& copy) {
  static constexpr EnumNames<CopyKind, 5> plain{{"other", "h2d", "d2h", "d2d", "p2p"}};
  static constexpr EnumNames<HostMemory, 4> up{{"h2d", "h2d", "h2d pageable", "h2d pinned"}};
  static constexpr EnumNames<HostMemory, 4> down{{"d2h", "d2h", "d2h pageable", "d2h pinned"}};
  if (copy.kind == CopyKind::h2d || copy.kind == CopyKind::d2h) {
    return (copy.kind == CopyKind::h2d ? up : down).of(copy.host_memory);
  }
  return plain.of(copy.kind);
}

void sum_idle(Sums& sums, const TraceView& window, const Phases& phases) {
  const IdleSplit split = split_idle(window, phases);
  for (const auto& [part, amount] : split.parts) {
    const auto [device, cause, phase] = part;
    sums[{subjects::k_idle, k_idle_cause_names.of(cause), phase}].add(
        amount.time, static_cast<double>(amount.gaps));
  }
  for (const auto& [phase, amount] : split.before_uploads) {
    sums[{subjects::k_gap, k_gap_before_upload, phase}].add(amount.time,
                                                            static_cast<double>(amount.gaps));
  }
}

void sum_events(Sums& sums, const TraceView& window, const Phases& phases) {
  std::map<std::pair<SpanKind, Phases::Id>, Sum> calls;
  CachedLookup sum_of(calls);
  for (const Span* call : window.calls) {
    sum_of[{call->kind, phases.of(call->process).at(call->time.start)}].add(call->time.duration());
  }
  for (const auto& [key, sum] : calls) {
    for (const auto& [kind, purpose] : k_purposes) {
      if (kind == key.first) {
        sums[{subjects::k_call, purpose, key.second}].add(sum.time, sum.count);
      }
    }
  }
  for (const Copy* copy : window.copies) {
    const Phases::Id phase = phases.of(copy->process).at(launch_time(*window.trace, *copy));
    Sum& sum = sums[{subjects::k_copy, route_of(*copy), phase}];
    sum.add(copy->time.duration(), copy->count);
    sum.bytes += static_cast<double>(copy->bytes.value_or(0));
  }
}

void sum_ranges(Sums& sums, const TraceView& window, const Phases& phases) {
  for (const auto& [process, timeline] : phases.timelines()) {
    for (const Interval& open : window.extent.parts()) {
      timeline.cover(open, [&](const Interval& part, Phases::Id phase) {
        sums[{subjects::k_range, "", phase}].add(part.duration(), 0);
      });
    }
  }
}

}  // namespace

void sample_activity(Sample& sample, const TraceView& window) {
  const Phases phases(window);
  Sums sums;
  if (window.trace->captured.covers({Activity::kernels, Activity::copies})) {
    sum_idle(sums, window, phases);
  }
  sum_events(sums, window, phases);
  sum_ranges(sums, window, phases);
  for (const auto& [key, sum] : sums) {
    const auto& [kind, name, phase] = key;
    const Subject subject{std::string(kind), std::string(name), phases.name(phase)};
    sample.add(subject, k_time, static_cast<double>(sum.time.count()));
    if (sum.count > 0) {
      sample.add(subject, k_count, sum.count);
    }
    if (sum.bytes > 0) {
      sample.add(subject, k_bytes, sum.bytes);
    }
  }
}

}  // namespace perfgate
