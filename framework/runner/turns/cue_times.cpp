#include "framework/runner/turns/cue_times.hpp"

#include <algorithm>
#include <map>

#include "framework/trace/trace_view.hpp"
#include "probes/wire/markers.hpp"

namespace perfgate {

CueSpec cue_for(const StepMarker& marker) {
  using Cue = wire::Cue::Kind;
  const std::string name = glob_of(marker);
  switch (marker.kind) {
    case StepMarker::Kind::profiler: return {Cue::range, std::string(wire::k_profiler_step) + "*"};
    case StepMarker::Kind::optimizer: return {Cue::range, std::string(wire::k_optimizer_step)};
    case StepMarker::Kind::xla: return {Cue::range, "XlaModule*hlo_module=" + name + "*"};
    case StepMarker::Kind::range: return {Cue::range, name};
    case StepMarker::Kind::graph: return {Cue::graph};
    case StepMarker::Kind::kernels: break;
  }
  return {Cue::kernel};
}

CueTimes::CueTimes(const Trace& trace, const CueSpec& cue) {
  if (cue.kind != wire::Cue::Kind::range) {
    const SpanKind kind =
        cue.kind == wire::Cue::Kind::graph ? SpanKind::graph_launch : SpanKind::launch;
    for (const Span& call : trace.calls) {
      if (call.kind == kind) {
        times_.push_back(call.time.start);
      }
    }
    return;
  }
  // One within another is no event.
  std::map<std::pair<ProcessId, ThreadId>, Nanos> open_until;
  for (const Span* range : matching_ranges(trace, cue.glob)) {
    if (Nanos& until = open_until[{range->process, range->thread}]; range->time.start >= until) {
      until = range->time.end;
      times_.insert(times_.end(), {range->time.start, range->time.end});
    }
  }
  std::ranges::sort(times_);
}

std::uint64_t CueTimes::count_until(Nanos time) const {
  return std::ranges::upper_bound(times_, time) - times_.begin();
}

Backlog::Backlog(const Trace& trace) {
  for_each_operation(trace, [&](const Operation& one) {
    work_.push_back({launch_time(trace, one), one.time.end});
  });
  std::ranges::sort(work_, {}, &Interval::start);
  for (std::size_t i = 1; i < work_.size(); ++i) {
    work_[i].end = std::max(work_[i].end, work_[i - 1].end);
  }
}

Nanos Backlog::at(Nanos time) const {
  const auto later = std::ranges::lower_bound(work_, time, {}, &Interval::start);
  return later == work_.begin() ? Nanos{} : std::max(Nanos{}, std::prev(later)->end - time);
}

}  // namespace perfgate
