#include "framework/trace/occurrences.hpp"

#include <algorithm>
#include <map>

#include "framework/model/cached_lookup.hpp"
#include "framework/model/nearly_sorted.hpp"
#include "framework/trace/steps.hpp"

namespace perfgate {
namespace {

using Times = std::map<ProcessId, std::vector<Interval>>;

/// Moves the end of each of `times` to that of the last work which its process launched in it. They
/// come to be in the order in which they closed.
void extend_to_work(Times& times, const Trace& trace) {
  if (times.empty()) {
    return;
  }
  // From launch to end.
  Times work;
  CachedLookup work_of(work);
  for_each_operation(trace, [&](const Operation& operation) {
    work_of[operation.process].push_back({launch_time(trace, operation), operation.time.end});
  });
  for (auto& [process, launches] : work) {
    sort_nearly_sorted(std::span(launches), &Interval::start);
    std::ranges::stable_sort(times[process], {}, &Interval::end);
    // Of the launches so far, those that no later one outlasts.
    std::vector<Interval> lasting;
    auto next = launches.begin();
    for (Interval& time : times[process]) {
      for (; next != launches.end() && next->start < time.end; ++next) {
        while (!lasting.empty() && lasting.back().end <= next->end) {
          lasting.pop_back();
        }
        lasting.push_back(*next);
      }
      const auto last = std::ranges::lower_bound(lasting, time.start, {}, &Interval::start);
      time.end = last == lasting.end() ? time.end : std::max(time.end, last->end);
    }
  }
}

}  // namespace

const std::vector<Nanos>& step_lengths(const TraceView& view) {
  if (!view.known_steps) {
    const Times steps = training_steps(*view.trace);
    Times extended = steps;
    extend_to_work(extended, *view.trace);
    std::vector<Nanos>& lengths = view.known_steps.emplace();
    for (const auto& [process, own] : steps) {
      Nanos done = Nanos::min();
      for (std::size_t i = 0; i < own.size(); ++i) {
        const Interval& step = extended[process][i];
        const Nanos from = std::max(done, step.start);
        done = std::max(done, step.end);
        if (view.holds(process, own[i])) {
          lengths.push_back(done - from);
        }
      }
    }
    std::ranges::sort(lengths);
  }
  return *view.known_steps;
}

const std::vector<Nanos>& occurrence_lengths(const TraceView& view) {
  if (!view.known_occurrences) {
    Times times;
    for (const Span* range : view.occurrences) {
      times[range->process].push_back(range->time);
    }
    extend_to_work(times, *view.trace);
    std::vector<Nanos>& lengths = view.known_occurrences.emplace();
    for (const auto& [process, own] : times) {
      std::ranges::transform(own, std::back_inserter(lengths), &Interval::duration);
    }
    std::ranges::sort(lengths);
  }
  return *view.known_occurrences;
}

}  // namespace perfgate
