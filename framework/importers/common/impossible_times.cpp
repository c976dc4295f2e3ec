#include "framework/importers/common/impossible_times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <tuple>
#include <vector>

#include "framework/base/text.hpp"
#include "framework/importers/common/full_syncs.hpp"

namespace perfgate {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

/// The work of one stream, by its start.
using Queue = std::vector<Operation*>;

/// The driver migrates managed memory beside a stream's work.
bool keeps_its_turn(const Copy& copy) {
  const bool has_host = copy.kind == CopyKind::h2d || copy.kind == CopyKind::d2h;
  return copy.correlation != 0 && (!has_host || copy.host_memory != HostMemory::none);
}

bool keeps_its_turn(const Operation& /*work*/) {
  return true;
}

auto queues_of(Trace& trace) {
  std::map<std::tuple<ProcessId, DeviceId, std::uint32_t>, Queue> queues;
  for_each_operation(trace, [&](auto& work) {
    if (keeps_its_turn(work)) {
      queues[{work.process, work.device, work.stream}].push_back(&work);
    }
  });
  for (auto& [stream, queue] : queues) {
    std::ranges::stable_sort(queue, {}, [](const Operation* work) { return work->time.start; });
  }
  return queues;
}

/// Under programmatic dependent launch a kernel starts while those before it still run, and one
/// that needs nothing of them may even end a little sooner. So only ends are compared, and it takes
/// one that is far out of order, or several.
std::size_t clip_overruns(const Queue& queue) {
  std::size_t clipped = 0;
  // The next work of another launch. A graph's nodes may run side by side.
  std::size_t next = queue.size();
  for (std::size_t after = queue.size(); after-- > 1;) {
    Operation& work = *queue[after - 1];
    if (work.correlation == 0 || work.correlation != queue[after]->correlation) {
      next = after;
    }
    const auto outlasts = [&](std::size_t later, Nanos margin) {
      return later < queue.size() && work.time.end - queue[later]->time.end > margin;
    };
    if (outlasts(next, milliseconds(1)) || outlasts(next + 2, microseconds(10))) {
      work.time.end = queue[after]->time.start;
      ++clipped;
    }
  }
  return clipped;
}

/// How far the GPU's clock may be ahead of the host's. Their offset is at most the shortest delay
/// from a launch to its work, and they drift apart as the recording goes on.
Nanos greatest_skew(const Trace& trace) {
  Nanos offset = std::chrono::seconds(1);
  for_each_operation(trace, [&](const Operation& work) {
    if (work.launch != k_no_launch) {
      offset = std::clamp(work.time.start - launch_time(trace, work), Nanos(0), offset);
    }
  });
  const Nanos length = trace.calls.back().time.start - trace.calls.front().time.start;
  return milliseconds(1) + offset + length / 1000;
}

std::size_t clip_at_syncs(Trace& trace) {
  if (trace.calls.empty()) {
    return 0;
  }
  const FullSyncs syncs(trace);
  const Nanos skew = greatest_skew(trace);
  std::size_t clipped = 0;
  for_each_operation(trace, [&](Operation& work) {
    const auto sync =
        work.launch == k_no_launch ? std::nullopt : syncs.after(trace.calls[work.launch]);
    if (sync && work.time.start < sync->end && work.time.end - sync->end > skew) {
      work.time.end = sync->end;
      ++clipped;
    }
  });
  return clipped;
}

void add_loss(Trace& trace, std::size_t count, std::string_view fault, const char* remedy) {
  if (count > 0) {
    trace.losses.push_back({fmt::format("{} {}", counted(count, "GPU operation"), fault), remedy});
  }
}

}  // namespace

void drop_untimed_work(Trace& trace) {
  // On a clock that starts with the recording, work can start at zero.
  bool clock_is_older = false;
  for_each_operation(trace, [&](const Operation& work) {
    clock_is_older |= work.time.start > std::chrono::days(1);
  });
  const auto untimed = [&](const Operation& work) {
    const auto [start, end] = work.time;
    return end < start || (start == Nanos(0) && (end == Nanos(0) || clock_is_older));
  };
  add_loss(trace,
           std::erase_if(trace.kernels, untimed) + std::erase_if(trace.copies, untimed) +
               std::erase_if(trace.memsets, untimed) + std::erase_if(trace.graph_runs, untimed),
           "had no valid timestamps",
           "leave some GPU memory free for the profiler, and synchronise before it stops");
}

void clip_impossible_times(Trace& trace) {
  constexpr const char* remedy = "the profiler's timestamps are wrong; record it again";
  std::size_t overruns = 0;
  for (const auto& [stream, queue] : queues_of(trace)) {
    overruns += clip_overruns(queue);
  }
  const std::size_t late = clip_at_syncs(trace);
  add_loss(trace, overruns, "outlasted later work of the same stream", remedy);
  add_loss(trace, late, "outlasted a sync that waited for the work", remedy);
  if (const Nanos lead = trace.work.greatest_lead; lead > milliseconds(100)) {
    trace.losses.push_back(
        {fmt::format("a GPU operation starts {} before its launch", format_duration(lead)),
         remedy});
  }
  if (overruns + late > 0) {
    finish(trace);
  }
}

}  // namespace perfgate
