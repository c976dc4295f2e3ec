#include "framework/trace/steps/launch_sequence.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "framework/model/cached_lookup.hpp"
#include "framework/model/nearly_sorted.hpp"
#include "framework/trace/steps/warm_up.hpp"

namespace perfgate {
namespace {

using Launches = std::vector<LaunchSequence::Launch>;

/// Each with its GPU time in place of its progress. The nodes of a graph may still stand apart.
std::map<ProcessId, Launches> launches_by_process(const Trace& trace) {
  std::map<ProcessId, Launches> all;
  CachedLookup launches_of(all);
  const auto add = [&](const Operation& work, NameId kernel) {
    const bool is_graph =
        work.launch != k_no_launch && trace.calls[work.launch].kind == SpanKind::graph_launch;
    const Nanos time = launch_time(trace, work);
    Launches& own = launches_of[work.process];
    if (!is_graph || own.empty() || own.back().time != time) {
      own.push_back({time, is_graph ? ~work.graph : kernel, is_graph});
    }
    own.back().progress += static_cast<double>(work.time.duration().count());
  };
  for (const Kernel& kernel : trace.kernels) {
    add(kernel, kernel.name);
  }
  for (const GraphRun& graph : trace.graph_runs) {
    add(graph, 0);
  }
  for (const CountedLaunch& launch : trace.counting.launches) {
    launches_of[launch.process].push_back({launch.time, launch.kernel, false, 1});
  }
  return all;
}

/// Sorts them, joins the nodes of each graph, and drops those that were made while `preparing`.
void tidy(Launches& launches, const IntervalSet& preparing) {
  sort_nearly_sorted(std::span(launches), &LaunchSequence::Launch::time);
  std::size_t kept = 0;
  for (const LaunchSequence::Launch& launch : launches) {
    if (launch.is_graph && kept > 0 && launches[kept - 1].time == launch.time) {
      launches[kept - 1].progress += launch.progress;
    } else if (!preparing.find(launch.time)) {
      launches[kept++] = launch;
    }
  }
  launches.resize(kept);
}

/// When each process waited for the GPU, or copied to or from it.
std::map<ProcessId, std::vector<Nanos>> host_turn_times(const Trace& trace) {
  std::map<ProcessId, std::vector<Nanos>> times;
  for (const Span& call : trace.calls) {
    if (call.kind == SpanKind::sync) {
      times[call.process].push_back(call.time.start);
    }
  }
  for (const Copy& copy : trace.copies) {
    if (copy.kind == CopyKind::h2d || copy.kind == CopyKind::d2h) {
      times[copy.process].push_back(launch_time(trace, copy));
    }
  }
  return times;
}

void turn_times_into_progress(Launches& launches) {
  double all_time = 1;
  for (const LaunchSequence::Launch& launch : launches) {
    all_time += launch.progress;
  }
  const auto count = static_cast<double>(launches.size());
  for (double done = 0; LaunchSequence::Launch & launch : launches) {
    launch.progress = done += (1 / count + launch.progress / all_time) / 2;
  }
}

}  // namespace

std::uint32_t LaunchSequence::position_at(Nanos time) const {
  return static_cast<std::uint32_t>(std::ranges::lower_bound(launches, time, {}, &Launch::time) -
                                    launches.begin());
}

Nanos LaunchSequence::time_at(std::uint32_t position) const {
  return position < launches.size() ? launches[position].time : launches.back().time + Nanos{1};
}

double LaunchSequence::work_between(std::uint32_t from, std::uint32_t to) const {
  const auto before = [&](std::uint32_t at) { return at == 0 ? 0 : launches[at - 1].progress; };
  return before(to) - before(from);
}

LaunchSequences launch_sequences(const Trace& trace) {
  std::map<ProcessId, IntervalSet> preparing = preparation_times(trace);
  std::map<ProcessId, std::vector<Nanos>> turns = host_turn_times(trace);
  LaunchSequences sequences;
  for (auto& [process, launches] : launches_by_process(trace)) {
    tidy(launches, preparing[process]);
    turn_times_into_progress(launches);
    if (!launches.empty()) {
      LaunchSequence& sequence =
          sequences.emplace_back(LaunchSequence{process, std::move(launches)});
      for (const Nanos time : turns[process]) {
        sequence.host_turns.push_back(sequence.position_at(time));
      }
      sort_nearly_sorted(std::span(sequence.host_turns));
    }
  }
  std::ranges::stable_sort(sequences, std::greater<>(),
                           [](const LaunchSequence& one) { return one.launches.size(); });
  return sequences;
}

}  // namespace perfgate
