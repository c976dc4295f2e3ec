#include "framework/trace/work_by_launch.hpp"

#include <algorithm>
#include <type_traits>

namespace perfgate {
namespace {

template <typename Event>
WorkByLaunch::Index<Event> by_launch(const Trace& trace, const std::vector<const Event*>& events) {
  WorkByLaunch::Index<Event> index;
  index.reserve(events.size());
  for (const Event* event : events) {
    if constexpr (std::is_same_v<Event, Span>) {
      index.push_back({{event->process, event->time.start}, event});
    } else {
      index.push_back({{event->process, launch_time(trace, *event)}, event});
    }
  }
  std::ranges::sort(index);
  return index;
}

/// In the trace's order. `extent` gains the time to the end of each.
template <typename Event>
std::vector<const Event*> launched_while(const OpenTimes& open,
                                         const WorkByLaunch::Index<Event>& index,
                                         std::vector<Interval>& extent) {
  const auto first_from = [&](ProcessId process, Nanos time) {
    return std::ranges::lower_bound(index, std::pair(process, time), {},
                                    [](const auto& entry) { return entry.first; });
  };
  std::vector<const Event*> events;
  for (const auto& [process, times] : open) {
    for (Interval time : times.parts()) {
      const auto last = first_from(process, time.end);
      for (auto entry = first_from(process, time.start); entry != last; ++entry) {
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

}  // namespace

WorkByLaunch::WorkByLaunch(const TraceView& view)
    : trace_(view.trace),
      kernels_(by_launch(*trace_, view.kernels)),
      copies_(by_launch(*trace_, view.copies)),
      memsets_(by_launch(*trace_, view.memsets)),
      graph_runs_(by_launch(*trace_, view.graph_runs)),
      calls_(by_launch(*trace_, view.calls)) {}

TraceView WorkByLaunch::select(OpenTimes open) const {
  std::vector<Interval> extent;
  std::vector<Interval> of_calls;
  TraceView view{.trace = trace_,
                 .kernels = launched_while(open, kernels_, extent),
                 .copies = launched_while(open, copies_, extent),
                 .memsets = launched_while(open, memsets_, extent),
                 .graph_runs = launched_while(open, graph_runs_, extent),
                 .calls = launched_while(open, calls_, of_calls)};
  view.open = std::move(open);
  view.extent = IntervalSet(std::move(extent));
  return view;
}

}  // namespace perfgate
