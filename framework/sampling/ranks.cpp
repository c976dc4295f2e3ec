#include "framework/sampling/ranks.hpp"

#include <algorithm>
#include <set>

#include "framework/metrics/metric.hpp"
#include "framework/model/cached_lookup.hpp"
#include "framework/model/seat.hpp"

namespace perfgate {
namespace {

/// The processes of one rank, or all those without one.
struct Team {
  /// From each one's first launch to the end of its last work.
  std::map<ProcessId, Interval> active;
  std::set<DeviceId> devices;
};

std::map<std::optional<int>, Team> teams_in(const TraceView& window) {
  const auto widen = [](Interval& active, const Interval& span) {
    active = {std::min(active.start, span.start), std::max(active.end, span.end)};
  };
  struct Active {
    Interval time{Nanos::max(), Nanos::min()};
  };
  std::map<std::pair<ProcessId, DeviceId>, Active> actives;
  CachedLookup active_of(actives);
  for_each_operation(window, [&](const Operation* work) {
    widen(active_of[{work->process, work->device}].time,
          {launch_time(*window.trace, *work), work->time.end});
  });
  std::map<std::optional<int>, Team> teams;
  for (const auto& [key, active] : actives) {
    const auto [process, device] = key;
    Team& team = teams[rank_of(*window.trace, process)];
    widen(team.active.try_emplace(process, active.time).first->second, active.time);
    team.devices.insert(device);
  }
  return teams;
}

TraceView share_of(const TraceView& window, const Team& team, DeviceId device) {
  std::map<ProcessId, IntervalSet> times;
  for (const auto& [process, active] : team.active) {
    times[process] = window.open ? window.open->at(process) : IntervalSet({active});
  }
  TraceView share = select_times(*window.trace, std::move(times));
  const auto keep_device = [&](auto&... lists) {
    (std::erase_if(lists, [&](const Operation* work) { return work->device != device; }), ...);
  };
  keep_device(share.kernels, share.copies, share.memsets, share.graph_runs);
  return share;
}

}  // namespace

void sample_ranks(Sample& sample, const TraceView& window) {
  // The usual case, known without the pass over the work that teams need.
  if (window.trace->work.places.size() == 1) {
    return;
  }
  const auto teams = teams_in(window);
  if (teams.size() == 1 && teams.begin()->second.devices.size() == 1) {
    return;
  }
  for (const auto& [rank, team] : teams) {
    for (int position = 0; const DeviceId device : team.devices) {
      const TraceView share = share_of(window, team, device);
      Sample::Entry& entry = sample.subjects[subject_of(Seat{rank, position++})];
      for (const std::string_view name : k_rank_metrics) {
        const Metric& metric = *find_metric(name);
        if (const std::optional<double> value = window.trace->captured.covers(metric.needs)
                                                    ? metric.measure(share)
                                                    : std::nullopt) {
          entry.figures[std::string(name)].value = value;
        }
      }
    }
  }
}

}  // namespace perfgate
