#include "framework/trace/each_range.hpp"

#include <algorithm>
#include <type_traits>

namespace perfgate {
namespace {

/// The events of a list in a TraceView, by their process and when that began them.
template <typename Event>
class ByLaunch {
 public:
  ByLaunch(const Trace& trace, const std::vector<const Event*>& events) {
    entries_.reserve(events.size());
    for (const Event* event : events) {
      if constexpr (std::is_same_v<Event, Span>) {
        entries_.push_back({{event->process, event->time.start}, event});
      } else {
        entries_.push_back({{event->process, launch_time(trace, *event)}, event});
      }
    }
    std::ranges::sort(entries_);
  }

  /// Those of `open`, in the trace's order. `extent` gains the time to the end of each.
  std::vector<const Event*> within(const OpenTimes& open, std::vector<Interval>& extent) const {
    std::vector<const Event*> events;
    for (const auto& [process, times] : open) {
      for (Interval time : times.parts()) {
        const auto last = first_from({process, time.end});
        for (auto entry = first_from({process, time.start}); entry != last; ++entry) {
          const Event* event = entry->second;
          events.push_back(event);
          time.end = std::max(time.end, event->time.end);
        }
        extent.push_back(time);
      }
    }
    std::ranges::sort(events);
    return events;
  }

 private:
  using Key = std::pair<ProcessId, Nanos>;
  using Entry = std::pair<Key, const Event*>;

  auto first_from(const Key& key) const {
    return std::ranges::lower_bound(entries_, key, {}, &Entry::first);
  }

  std::vector<Entry> entries_;
};

}  // namespace

std::map<NameId, TraceView> select_each_range(const TraceView& window, const std::string& glob) {
  const Trace& trace = *window.trace;
  std::map<NameId, std::vector<const Span*>> by_name;
  for (const Span* range : matching_ranges(trace, glob)) {
    by_name[range->name].push_back(range);
  }
  const ByLaunch kernels(trace, window.kernels);
  const ByLaunch copies(trace, window.copies);
  const ByLaunch memsets(trace, window.memsets);
  const ByLaunch graph_runs(trace, window.graph_runs);
  const ByLaunch calls(trace, window.calls);

  std::map<NameId, TraceView> views;
  for (auto& [name, ranges] : by_name) {
    const OpenTimes open = open_within(window, ranges);
    if (open.empty()) {
      continue;
    }
    std::erase_if(ranges,
                  [&](const Span* range) { return !window.holds(range->process, range->time); });
    std::vector<Interval> extent;
    std::vector<Interval> of_calls;
    TraceView& view = views[name] = {.trace = &trace,
                                     .open = open,
                                     .kernels = kernels.within(open, extent),
                                     .copies = copies.within(open, extent),
                                     .memsets = memsets.within(open, extent),
                                     .graph_runs = graph_runs.within(open, extent),
                                     .calls = calls.within(open, of_calls),
                                     .occurrences = std::move(ranges)};
    view.extent = IntervalSet(std::move(extent));
  }
  return views;
}

}  // namespace perfgate
