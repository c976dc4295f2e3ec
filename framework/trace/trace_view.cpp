#include "framework/trace/trace_view.hpp"

#include <algorithm>
#include <deque>
#include <numeric>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/kernels/kernel_names.hpp"
#include "framework/model/huge_pages.hpp"
#include "framework/model/nearly_sorted.hpp"
#include "framework/model/per_name.hpp"
#include "framework/trace/idle_gaps.hpp"
#include "framework/trace/steps.hpp"
#include "framework/trace/steps/warm_up.hpp"
#include "framework/trace/tallied_ranges.hpp"

namespace perfgate {
namespace {

/// From each cudaProfilerStart to the next cudaProfilerStop, or else to the process's last call.
OpenTimes profiled_times(const Trace& trace) {
  std::deque<Span> profiled;
  std::map<ProcessId, Interval*> running;
  for (const Span& call : trace.calls) {
    Interval*& time = running[call.process];
    if (time != nullptr && call.kind == SpanKind::profiler_stop) {
      std::exchange(time, nullptr)->end = call.time.start;
    } else if (time != nullptr) {
      time->end = std::max(time->end, call.time.end);
    } else if (call.kind == SpanKind::profiler_start) {
      time = &profiled.emplace_back(Span{{call.time.end, call.time.end}, call.process}).time;
    }
  }
  return open_times(profiled);
}

OpenTimes open_during(StepsByProcess steps) {
  OpenTimes open;
  for (auto& [process, own] : steps) {
    open.emplace(process, std::move(own));
  }
  return open;
}

std::vector<const KernelTally*> all_tallies(const Trace& trace) {
  std::vector<const KernelTally*> all(trace.tallies.kernels.size());
  std::iota(all.begin(), all.end(), trace.tallies.kernels.data());
  return all;
}

IntervalSet extent_of_all(const Trace& trace) {
  std::optional<Interval> hull = trace.work.span;
  if (!hull && trace.captured.has(Activity::process)) {
    hull = trace.usage.lifetime;
  }
  return hull ? IntervalSet({*hull}) : IntervalSet();
}

/// Tells what some open times own, and extends them to the end of the work among that.
class Ownership {
 public:
  Ownership(const Trace& trace, const OpenTimes& open) : trace_(&trace) {
    for (const auto& [process, times] : open) {
      processes_[process] = {&times.parts(), times.parts()};
    }
  }

  bool owns(ProcessId process, Nanos time) { return extended_at(process, time) != nullptr; }

  /// Whether it owns `work`.
  bool claim(const Operation& work) {
    Interval* part = extended_at(work.process, launch_time(*trace_, work));
    if (part != nullptr) {
      part->end = std::max(part->end, work.time.end);
    }
    return part != nullptr;
  }

  IntervalSet extent() const {
    std::vector<Interval> all;
    for (const auto& [id, process] : processes_) {
      all.insert(all.end(), process.extended.begin(), process.extended.end());
    }
    return IntervalSet(std::move(all));
  }

 private:
  struct Process {
    const std::vector<Interval>* open = nullptr;
    std::vector<Interval> extended;
    Finger finger;
  };

  Interval* extended_at(ProcessId id, Nanos time) {
    const auto found = processes_.find(id);
    if (found == processes_.end()) {
      return nullptr;
    }
    auto& [open, extended, finger] = found->second;
    const auto part = finger.seek(*open, [&](const Interval& one) { return one.end <= time; });
    return part == open->end() || time < part->start ? nullptr : &extended[part - open->begin()];
  }

  const Trace* trace_;
  std::map<ProcessId, Process> processes_;
};

std::optional<TraceView> select_if_opened(const Trace& trace, OpenTimes open) {
  if (open.empty()) {
    return std::nullopt;
  }
  return select_times(trace, std::move(open));
}

std::optional<TraceView> select_range(const TraceView& window, const std::string& pattern) {
  if (!window.tallies.empty()) {
    return select_tallied_range(window, pattern);
  }
  std::vector<const Span*> ranges = matching_ranges(*window.trace, pattern);
  std::optional<TraceView> view = select_if_opened(*window.trace, open_within(window, ranges));
  if (view) {
    view->known_steps = window.known_steps;
    std::erase_if(ranges,
                  [&](const Span* range) { return !window.holds(range->process, range->time); });
    view->occurrences = std::move(ranges);
  }
  return view;
}

std::optional<TraceView> select_kernels(const TraceView& window, const std::string& pattern) {
  PerName matches(window.trace->names,
                  [&](std::string_view name) { return kernel_matches(pattern, name); });
  TraceView view{.trace = window.trace, .open = window.open, .extent = window.extent};
  const auto take = [&](const auto& all, auto& matching, auto name) {
    reserve_huge(matching, all.size());
    std::ranges::copy_if(
        all, std::back_inserter(matching), [&](NameId id) { return matches(id); }, name);
    return matching.size();
  };
  const std::size_t taken = take(window.kernels, view.kernels, &Kernel::name) +
                            take(window.launches, view.launches, &CountedLaunch::kernel) +
                            take(window.counters, view.counters, &KernelCounter::kernel) +
                            take(window.tallies, view.tallies, &KernelTally::name);
  return taken == 0 ? std::nullopt : std::optional(std::move(view));
}

/// `window` up to the end of each process's step number `last`, if any makes more.
void close_after(TraceView& window, std::size_t last) {
  const StepsByProcess all = steps_within(window);
  // A running program may have made its steps before any record of their work has come.
  if (most_steps(all) <= last || window.extent.empty()) {
    return;
  }
  OpenTimes open = window.open.value_or(OpenTimes{});
  const Interval whole = window.extent.hull().value();
  for (const auto& [process, steps] : all) {
    const Nanos end = steps.size() > last ? steps[last - 1].end : whole.end;
    open[process] = window.while_open(
        process,
        IntervalSet(
            {{steps.empty() ? whole.start : std::min(whole.start, steps.front().start), end}}));
  }
  TraceView part = select_times(*window.trace, std::move(open));
  std::ranges::copy_if(window.occurrences, std::back_inserter(part.occurrences),
                       [&](const Span* range) { return part.holds(range->process, range->time); });
  part.known_steps = window.known_steps;
  window = std::move(part);
}

std::optional<TraceView> select_open(const Trace& trace, const Window& window, const Steps& steps) {
  switch (window.kind) {
    case Window::Kind::nvtx:
      return select_range({.trace = &trace, .tallies = all_tallies(trace)}, window.pattern);
    case Window::Kind::profiler: return select_if_opened(trace, profiled_times(trace));
    case Window::Kind::steps:
      return select_if_opened(trace, open_during(measured_steps(trace, steps.times, window)));
    case Window::Kind::all: break;
  }
  return select_times(trace, std::nullopt);
}

}  // namespace

bool TraceView::owns(ProcessId process, Nanos time) const {
  if (!open) {
    return true;
  }
  const auto times = open->find(process);
  return times != open->end() && times->second.find(time);
}

IntervalSet TraceView::open_time() const {
  if (!open) {
    return IntervalSet({{Nanos::min(), Nanos::max()}});
  }
  std::vector<Interval> parts;
  for (const auto& [process, times] : *open) {
    parts.insert(parts.end(), times.parts().begin(), times.parts().end());
  }
  return IntervalSet(std::move(parts));
}

IntervalSet TraceView::while_open(ProcessId process, const IntervalSet& times) const {
  if (!open) {
    return times;
  }
  const auto own = open->find(process);
  return own == open->end() ? IntervalSet() : times.intersection(own->second);
}

bool TraceView::has_gpu_work() const {
  return !kernels.empty() || !copies.empty() || !memsets.empty() || !graph_runs.empty();
}

const Steps& TraceView::steps() const {
  if (!known_steps) {
    known_steps = std::make_shared<const Steps>(find_steps(*trace));
  }
  return *known_steps;
}

const std::map<DeviceId, DeviceLoad>& TraceView::loads() const {
  if (!known_loads) {
    for_each_gap(*this, [](const Interval&, const GapEnd&) {});
  }
  return *known_loads;
}

const std::map<NameId, KernelTotal>& TraceView::kernel_totals() const {
  if (!known_kernels) {
    known_kernels = total_by_name(kernels, tallies, *trace);
  }
  return *known_kernels;
}

Total TraceView::call_total(SpanKind kind) const {
  if (!known_calls) {
    known_calls.emplace(static_cast<std::size_t>(SpanKind::os_call));
    for (const Span* call : calls) {
      Total& total = (*known_calls)[static_cast<std::size_t>(call->kind)];
      total = {total.time + call->time.duration(), total.count + 1};
    }
  }
  return known_calls->at(static_cast<std::size_t>(kind));
}

std::vector<const Span*> matching_ranges(const Trace& trace, const std::string& glob) {
  PerName matches(trace.names, [&](std::string_view name) { return glob_match(glob, name); });
  std::vector<const Span*> ranges;
  for (const Span& range : ranges_of(trace)) {
    // Collections come at other times in each run, and are no part of the program.
    if (matches(range.name) && range.kind != SpanKind::garbage_collection) {
      ranges.push_back(&range);
    }
  }
  return ranges;
}

OpenTimes open_within(const TraceView& window, std::span<const Span* const> ranges) {
  OpenTimes open =
      open_times(std::views::transform(ranges, [](const Span* range) { return *range; }));
  if (window.open) {
    for (auto& [process, times] : open) {
      times = window.while_open(process, times);
    }
    std::erase_if(open, [](const auto& entry) { return entry.second.empty(); });
  }
  return open;
}

std::optional<TraceView> select_window(const Trace& trace, const Window& window) {
  const auto steps = std::make_shared<const Steps>(find_steps(trace, window.marker));
  std::optional<TraceView> view = select_open(trace, window, *steps);
  if (view) {
    view->known_steps = steps;
    if (window.max_steps) {
      close_after(*view, *window.max_steps);
    }
  }
  return view;
}

TraceView select_times(const Trace& trace, std::optional<OpenTimes> open) {
  TraceView view{.trace = &trace, .open = std::move(open)};
  std::optional<Ownership> ownership;
  if (view.open) {
    ownership.emplace(trace, *view.open);
  }
  const auto take = [&](const auto& operations, auto& owned) {
    reserve_huge(owned, operations.size());
    for (const auto& operation : operations) {
      if (!ownership || ownership->claim(operation)) {
        owned.push_back(&operation);
      }
    }
  };
  take(trace.kernels, view.kernels);
  take(trace.copies, view.copies);
  take(trace.memsets, view.memsets);
  take(trace.graph_runs, view.graph_runs);
  reserve_huge(view.calls, trace.calls.size());
  for (const Span& call : trace.calls) {
    if (!ownership || ownership->owns(call.process, call.time.start)) {
      view.calls.push_back(&call);
    }
  }
  for (const CountedLaunch& launch : trace.counting.launches) {
    if (view.owns(launch.process, launch.time)) {
      view.launches.push_back(&launch);
    }
  }
  for (const KernelCounter& counter : trace.counters) {
    if (!view.open) {
      view.counters.push_back(&counter);
    }
  }
  if (!view.open) {
    view.tallies = all_tallies(trace);
  }
  view.extent = ownership ? ownership->extent() : extent_of_all(trace);
  return view;
}

std::optional<TraceView> select_scope(const TraceView& window, const Scope& scope) {
  switch (scope.kind) {
    // As for a single rank. Where there are several, `sample_ranks` has the last word.
    case Scope::Kind::slowest_rank:
    case Scope::Kind::whole: return window;
    case Scope::Kind::kernel: return select_kernels(window, scope.pattern);
    case Scope::Kind::range: return select_range(window, scope.pattern);
    case Scope::Kind::benchmark:
    case Scope::Kind::module:
    case Scope::Kind::figure: break;
  }
  return std::nullopt;
}

}  // namespace perfgate
