#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "framework/model/contexts.hpp"
#include "framework/model/counters.hpp"
#include "framework/model/device_sample.hpp"
#include "framework/model/environment.hpp"
#include "framework/model/events.hpp"
#include "framework/model/interned.hpp"
#include "framework/model/problem.hpp"
#include "framework/model/results.hpp"
#include "framework/model/work_summary.hpp"

namespace perfgate {

/// A kind of event that a source may or may not record. The values are stored in traces.
enum class Activity : std::uint8_t {
  kernels,
  /// Copies and memsets.
  copies,
  /// At least the launch, copy, synchronisation and allocation calls.
  calls,
  memory,
  ranges,
  /// The lifetime, processor time and peak memory of the process tree.
  process,
  os_calls,
  device_samples,
  counters,
  benchmarks,
  /// The origins of calls, as `Context` describes, and host samples.
  stacks,
  /// The memory in PyTorch's tensors and JAX's arrays.
  tensors,
  /// A summary that has no timeline.
  tallies,
};

/// A set of activities.
class Activities {
 public:
  constexpr Activities() = default;
  constexpr Activities(std::initializer_list<Activity> activities) {
    for (const Activity activity : activities) {
      add(activity);
    }
  }
  static constexpr Activities from_bits(std::uint32_t bits) {
    Activities result;
    result.bits_ = bits;
    return result;
  }

  constexpr void add(Activity activity) { bits_ |= 1U << static_cast<unsigned>(activity); }
  constexpr void add(Activities others) { bits_ |= others.bits_; }
  constexpr bool has(Activity activity) const { return covers({activity}); }
  constexpr bool covers(Activities others) const { return (bits_ & others.bits_) == others.bits_; }
  constexpr std::uint32_t bits() const { return bits_; }
  bool operator==(const Activities&) const = default;

 private:
  std::uint32_t bits_ = 0;
};

using Names = Interned<std::string, std::string_view>;
using Shapes = Interned<LaunchShape>;

struct Device {
  DeviceId id = 0;
  /// Either may be empty.
  std::string name;
  std::string uuid;

  bool operator==(const Device&) const = default;
};

/// A process's place in its job.
struct Process {
  ProcessId id = 0;
  /// The number that torchrun, an MPI launcher or Slurm gave it.
  std::optional<int> rank;
  /// Empty for the machine that `Trace::environment` describes.
  std::string host;
  /// What was added to its own clock's times to give the trace's.
  Nanos clock_offset{};

  bool operator==(const Process&) const = default;
};

/// What the workload's process tree used from start to exit.
struct ProcessUsage {
  Interval lifetime;
  /// User and system time. Zero for a program that was ended once it had been measured.
  Nanos cpu_time{};
  /// The largest resident set of any one process, in bytes.
  std::uint64_t peak_rss = 0;

  bool operator==(const ProcessUsage&) const = default;
};

/// An activity that a source watched for, and is known to have seen only in part.
struct BlindSpot {
  Activity activity{};
  /// A phrase, which metrics that need the activity have in place of a value.
  std::string cause;

  bool operator==(const BlindSpot&) const = default;
};

/// Everything recorded about one run of a workload.
struct Trace {
  /// What the source watched for. No events of a captured activity means that there were none;
  /// of any other activity, nothing is known.
  Activities captured;
  /// Reasons to believe that events are missing. A trace with any never passes the gate.
  std::vector<Problem> losses;
  std::vector<BlindSpot> blind_spots;
  Environment environment;
  std::string command;
  std::vector<Device> devices;
  /// Those of which more is known than their ids.
  std::vector<Process> processes;
  /// How many ranks the whole job has, if imported files say so; else zero. Not stored.
  int world_size = 0;
  /// Their names for the process groups of NCCL kernels, by device and correlation. Not stored.
  std::map<std::pair<DeviceId, std::uint32_t>, NameId> process_groups;
  /// Meaningful if `Activity::process` was captured.
  ProcessUsage usage;

  Names names;
  Shapes shapes;
  Contexts contexts;
  /// Sorted. Read them through `origin_of`.
  std::vector<NodeOrigin> node_origins;
  std::vector<Kernel> kernels;
  std::vector<Copy> copies;
  std::vector<Memset> memsets;
  std::vector<GraphRun> graph_runs;
  /// The spans that are CUDA calls, less any made inside another. They far outnumber the rest.
  std::vector<Span> calls;
  /// Those of every other kind.
  std::vector<Span> spans;
  std::vector<MemoryChange> memory;
  /// By process, device and time.
  std::vector<TensorLevel> tensor_levels;
  std::vector<DeviceSample> device_samples;

  /// `Activity::counters` stands for one of these: our own counter run, or an imported summary.
  Counting counting;
  std::vector<KernelCounter> counters;
  /// In the file's order, with distinct names. They come only from importers, and are not stored in
  /// our own traces.
  std::vector<BenchmarkResult> benchmarks;
  /// These too come only from importers.
  Tallies tallies;

  /// `finish` derives it, so a change to the operations or calls needs another `finish`.
  WorkSummary work;

  /// Whether it is of a counter run, which spends its time on replays.
  bool is_replayed() const { return captured == Activities{Activity::counters}; }

  bool operator==(const Trace&) const = default;
};

/// Calls `visit` on each kernel, copy, memset and whole-graph record of a Trace or the like.
template <typename Events, typename Visit>
void for_each_operation(Events& events, Visit visit) {
  const auto visit_all = [&](auto& operations) {
    for (auto& operation : operations) {
      visit(operation);
    }
  };
  visit_all(events.kernels);
  visit_all(events.copies);
  visit_all(events.memsets);
  visit_all(events.graph_runs);
}

/// Calls `visit` on each CUDA call, and then on each other span.
template <typename SomeTrace, typename Visit>
void for_each_span(SomeTrace& trace, Visit visit) {
  std::ranges::for_each(trace.calls, visit);
  std::ranges::for_each(trace.spans, visit);
}

/// A view of the spans of one kind, which must be no kind of CUDA call.
inline auto spans_of(const Trace& trace, SpanKind kind) {
  return std::views::filter(trace.spans, [kind](const Span& span) { return span.kind == kind; });
}

/// A view of the ranges of every kind.
inline auto ranges_of(const Trace& trace) {
  return std::views::filter(trace.spans, [](const Span& span) { return is_range(span.kind); });
}

/// A view of the host samples, running or blocked.
inline auto host_samples_of(const Trace& trace) {
  return std::views::filter(trace.spans,
                            [](const Span& span) { return is_host_sample(span.kind); });
}

/// Visits the Interval of each event, and the instant of each sample and memory change.
template <typename SomeTrace, typename VisitInterval, typename VisitInstant>
void for_each_time(SomeTrace& trace, VisitInterval visit_interval, VisitInstant visit_instant) {
  const auto visit_event = [&](auto& event) { visit_interval(event.time); };
  for_each_operation(trace, visit_event);
  for_each_span(trace, visit_event);
  std::ranges::for_each(trace.device_samples, visit_instant, &DeviceSample::time);
  std::ranges::for_each(trace.memory, visit_instant, &MemoryChange::time);
  std::ranges::for_each(trace.tensor_levels, visit_instant, &TensorLevel::time);
}

/// The last step of building a trace: sorts each list of events by their starts, gives spans their
/// kinds and contexts, links operations to the calls that launched them, summarises them, and names
/// the environment's GPU after the devices that did work.
void finish(Trace& trace);

/// The rank of a process of a finished trace, if it had one.
std::optional<int> rank_of(const Trace& trace, ProcessId process);

/// When the process or its first event began; zero if the trace has neither.
Nanos earliest_time(const Trace& trace);

/// When `operation` was launched, or when it started if its launch was not recorded.
inline Nanos launch_time(const Trace& trace, const Operation& operation) {
  return operation.launch == k_no_launch ? operation.time.start
                                         : trace.calls[operation.launch].time.start;
}

/// The context of the call that launched `operation`, or the root if none was recorded.
inline ContextId origin_of(const Trace& trace, const Operation& operation) {
  return operation.launch == k_no_launch ? 0 : trace.calls[operation.launch].context;
}

/// The same, but for a node of a graph it is where the node was made, if that is known.
ContextId origin_of(const Trace& trace, const Kernel& kernel);

/// The time that `kernel` ran, without any wait for the one before it in its stream.
inline Nanos own_time(const Trace& trace, const Kernel& kernel) {
  return kernel.time.end - (kernel.awaited == k_no_kernel ? kernel.time.start
                                                          : trace.kernels[kernel.awaited].time.end);
}

}  // namespace perfgate
