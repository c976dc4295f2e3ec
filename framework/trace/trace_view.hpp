#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "framework/model/budget.hpp"
#include "framework/model/trace.hpp"
#include "framework/model/window.hpp"
#include "framework/trace/steps/steps.hpp"
#include "framework/trace/totals.hpp"

namespace perfgate {

/// A set of instants for each process.
using OpenTimes = std::map<ProcessId, IntervalSet>;

/// When each process was in any of `spans`.
template <typename Spans>
OpenTimes open_times(Spans&& spans) {
  std::map<ProcessId, std::vector<Interval>> intervals;
  for (const Span& span : spans) {
    intervals[span.process].push_back(span.time);
  }
  OpenTimes open;
  for (auto& [process, parts] : intervals) {
    open.emplace(process, IntervalSet(std::move(parts)));
  }
  return open;
}

/// How one device spent a view's time.
struct DeviceLoad {
  /// The union of its kernels, copies, memsets and whole-graph records.
  Nanos busy{};
  /// The view's extent, or for the window `all`, from the device's first operation to its last.
  Nanos span{};
  /// The part of that which is not busy.
  Nanos idle{};
};

/// Steps as the GPU saw them. Each counts from the end of the one before to that of the last work
/// that it launched, so a host that runs ahead neither hides a slow step nor passes it on.
struct TimedSteps {
  /// Of all processes, shortest first, and without the time in which their window was closed.
  std::vector<Nanos> lengths;
  /// Of the process that has the most, in order.
  std::vector<Interval> times;
  /// How long first steps waited for the work of steps outside the view: for up to their own
  /// length, and beyond that.
  Nanos first_wait{};
  Nanos further_wait{};
  /// The furthest that a host ran ahead at the end of a step, as a share of all its steps' time.
  double host_lead = 0;
};

/// The events of a trace that a window, or a scope within one, owns. The trace must outlive it.
///
/// A window or range owns the work launched while it was open, from any thread of its process, and
/// extends to the end of the last work that it owns.
struct TraceView {
  const Trace* trace = nullptr;
  /// When it was open, by process. Absent for the window `all`, which owns everything.
  std::optional<OpenTimes> open;
  /// The time that it lasts.
  IntervalSet extent;

  std::vector<const Kernel*> kernels;
  std::vector<const Copy*> copies;
  std::vector<const Memset*> memsets;
  std::vector<const GraphRun*> graph_runs;
  std::vector<const Span*> calls;
  /// For a range or an `nvtx` window, each time that it was open, if wholly within the window.
  std::vector<const Span*> occurrences;
  std::vector<const CountedLaunch*> launches;
  /// Having no times, these belong only to the window `all` and its kernel scopes.
  std::vector<const KernelCounter*> counters;
  /// A summary has these in place of `kernels`.
  std::vector<const KernelTally*> tallies;

  /// Whether something that `process` began at `time` belongs to it.
  bool owns(ProcessId process, Nanos time) const;
  /// Whether it owns both ends of `time`.
  bool holds(ProcessId process, const Interval& time) const {
    return owns(process, time.start) && owns(process, std::max(time.start, time.end - Nanos{1}));
  }
  /// When any process had it open; all time for the window `all`.
  IntervalSet open_time() const;
  /// The part of `times` in which `process` had it open.
  IntervalSet while_open(ProcessId process, const IntervalSet& times) const;
  bool has_gpu_work() const;

  /// All of the trace's, whether or not it holds them.
  const Steps& steps() const;

  // These three are worked out once, so the lists must not change after a call.

  /// For each device that did any of its work.
  const std::map<DeviceId, DeviceLoad>& loads() const;
  const std::map<NameId, KernelTotal>& kernel_totals() const;
  Total call_total(SpanKind kind) const;

  /// Shared by a window and its scopes.
  mutable std::shared_ptr<const Steps> known_steps;
  /// Left by `timed_steps` and `occurrence_lengths`.
  mutable std::optional<TimedSteps> known_timed_steps;
  mutable std::optional<std::vector<Nanos>> known_occurrences;
  /// Left by the first `for_each_gap`.
  mutable std::optional<std::map<DeviceId, DeviceLoad>> known_loads;
  mutable std::optional<std::map<NameId, KernelTotal>> known_kernels;
  /// By the value of the kind.
  mutable std::optional<std::vector<Total>> known_calls;
};

/// When `ranges` were open within `window`. A process that had none open has no entry.
OpenTimes open_within(const TraceView& window, std::span<const Span* const> ranges);

/// The ranges whose names match `glob`, in order.
std::vector<const Span*> matching_ranges(const Trace& trace, const std::string& glob);

/// What `window` owns, or nothing if it never opened.
std::optional<TraceView> select_window(const Trace& trace, const Window& window);

/// What each process launched while `open`, or without that, everything.
TraceView select_times(const Trace& trace, std::optional<OpenTimes> open);

/// What `scope` owns within `window`, or nothing if no kernel or range there matches.
std::optional<TraceView> select_scope(const TraceView& window, const Scope& scope);

}  // namespace perfgate
