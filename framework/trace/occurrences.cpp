#include "framework/trace/occurrences.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "framework/model/cached_lookup.hpp"
#include "framework/model/nearly_sorted.hpp"
#include "framework/trace/steps.hpp"

namespace perfgate {
namespace {

using Times = std::map<ProcessId, std::vector<Interval>>;

/// A process's time, cut wherever one of its intervals starts or ends.
struct Stretches {
  /// Each from its cut to the end of the last work that was launched before the next.
  std::vector<Interval> all;
  Finger finger;
};

std::map<ProcessId, Stretches> stretches_of(const Times& times, const Trace& trace) {
  std::map<ProcessId, Stretches> stretches;
  for (const auto& [process, own] : times) {
    std::vector<Interval>& all = stretches[process].all;
    for (const Interval& time : own) {
      all.insert(all.end(), {{time.start, time.start}, {time.end, time.end}});
    }
    std::ranges::sort(all, {}, &Interval::start);
  }
  CachedLookup of_process(stretches);
  for_each_operation(trace, [&](const Operation& work) {
    Stretches& own = of_process[work.process];
    const Nanos launched = launch_time(trace, work);
    const auto later = own.finger.seek(
        own.all, [&](const Interval& stretch) { return stretch.start <= launched; });
    if (later != own.all.cbegin()) {
      Nanos& end = own.all[later - own.all.cbegin() - 1].end;
      end = std::max(end, work.time.end);
    }
  });
  return stretches;
}

/// Moves the end of each of `times` to that of the last work which its process launched in it. They
/// come to be in the order in which they closed.
void extend_to_work(Times& times, const Trace& trace) {
  if (times.empty()) {
    return;
  }
  const std::map<ProcessId, Stretches> stretches = stretches_of(times, trace);
  for (auto& [process, own] : times) {
    const std::vector<Interval>& all = stretches.at(process).all;
    std::ranges::stable_sort(own, {}, &Interval::end);
    // Of the stretches so far, those that no later one outlasts.
    std::vector<Interval> lasting;
    auto next = all.begin();
    for (Interval& time : own) {
      for (; next != all.end() && next->start < time.end; ++next) {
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

/// `held` are some of `steps`, and `extended` are all of them with their work.
void add_steps(TimedSteps& timed, std::span<const Interval> held, std::span<const Interval> steps,
               std::span<const Interval> extended, const TraceView& view) {
  std::vector<Interval> times;
  Nanos done = Nanos::min();
  Nanos total{1};
  Nanos lead{};
  for (std::size_t i = 0; times.size() < held.size(); ++i) {
    const Nanos before = std::exchange(done, std::max(done, extended[i].end));
    if (const Interval& step = held[times.size()]; step.end == steps[i].end) {
      const Interval time{std::max(before, step.start), done};
      if (times.empty() || times.back().end != before) {
        const Nanos wait = time.start - step.start;
        timed.first_wait += std::min(wait, time.duration());
        timed.further_wait += std::max(wait - time.duration(), Nanos{});
      }
      times.push_back(time);
      total += timed.lengths.emplace_back(view.open ? view.extent.within(time).length()
                                                    : time.duration());
      lead = std::max(lead, done - step.end);
    }
  }
  timed.host_lead = std::max(timed.host_lead, std::chrono::duration<double>(lead) / total);
  if (times.size() > timed.times.size()) {
    timed.times = std::move(times);
  }
}

}  // namespace

const TimedSteps& timed_steps(const TraceView& view) {
  if (!view.known_timed_steps) {
    const Times& steps = view.steps().times;
    Times extended = steps;
    extend_to_work(extended, *view.trace);
    TimedSteps& timed = view.known_timed_steps.emplace();
    for (const auto& [process, held] : steps_within(view)) {
      add_steps(timed, held, steps.at(process), extended.at(process), view);
    }
    std::ranges::sort(timed.lengths);
  }
  return *view.known_timed_steps;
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
