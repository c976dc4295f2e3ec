#include "framework/model/trace.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/model/cached_lookup.hpp"
#include "framework/model/huge_pages.hpp"
#include "framework/model/nearly_sorted.hpp"
#include "framework/model/per_name.hpp"
#include "framework/model/span_roles.hpp"

namespace perfgate {
namespace {

template <typename Event, typename Key>
void sort_by(std::vector<Event>& events, Key key) {
  sort_nearly_sorted(std::span(events), key);
}

/// Finds the call that launched an operation.
class LaunchIndex {
 public:
  explicit LaunchIndex(const std::vector<Span>& calls) : calls_(&calls) {
    reserve_huge(entries_, calls.size());
    for (std::uint32_t call = 0; call < calls.size(); ++call) {
      if (calls[call].correlation != 0) {
        entries_.push_back({calls[call].process, calls[call].correlation, call});
      }
    }
    sort_by(entries_, [](const Entry& entry) { return key_of(entry); });
  }

  std::uint32_t launch_of(const Operation& operation) {
    const std::uint64_t key = key_of(operation);
    auto at = finger_.seek(entries_, [&](const Entry& entry) { return key_of(entry) < key; });
    if (at == entries_.end() || key_of(*at) != key) {
      return k_no_launch;
    }
    std::uint32_t launch = at->call;
    // One process id can stand for several programs in turn, each counting from 1.
    for (++at; at != entries_.end() && key_of(*at) == key; ++at) {
      if ((*calls_)[at->call].time.start <= operation.time.start) {
        launch = at->call;
      }
    }
    return launch;
  }

 private:
  struct Entry {
    ProcessId process;
    std::uint32_t correlation;
    std::uint32_t call;
  };

  template <typename Event>
  static std::uint64_t key_of(const Event& event) {
    return std::uint64_t{event.process} << 32U | event.correlation;
  }

  const std::vector<Span>* calls_;
  std::vector<Entry> entries_;
  Finger finger_;
};

/// A kernel that starts while the one before it in its stream still runs, and outlasts it, spent
/// that time waiting for it. One that ends first cannot have.
class StreamOrder {
 public:
  explicit StreamOrder(const std::vector<Kernel>& kernels) : kernels_(&kernels) {}

  /// Kernels must come in the order of their starts.
  std::uint32_t awaited_by(const Kernel& kernel) {
    std::uint32_t& last = last_in_[{kernel.process, kernel.device, kernel.stream}].kernel;
    const Nanos busy_until = last == k_no_kernel ? Nanos::min() : (*kernels_)[last].time.end;
    if (kernel.time.end < busy_until) {
      return k_no_kernel;
    }
    const auto index = static_cast<std::uint32_t>(&kernel - kernels_->data());
    const std::uint32_t before = std::exchange(last, index);
    return kernel.time.start < busy_until ? before : k_no_kernel;
  }

 private:
  struct LastToEnd {
    std::uint32_t kernel = k_no_kernel;
  };

  const std::vector<Kernel>* kernels_;
  std::map<std::tuple<ProcessId, DeviceId, std::uint32_t>, LastToEnd> streams_;
  CachedLookup<decltype(streams_)> last_in_{streams_};
};

/// A profiler that corrects its clock makes the odd kernel seem to start early, and that is no
/// wait. Returns whether it dismissed them.
bool dismiss_rare_waits(Trace& trace, std::size_t waits) {
  double waited = 0;
  double all = 0;
  for (const Kernel& kernel : trace.kernels) {
    waited += static_cast<double>((kernel.time.duration() - own_time(trace, kernel)).count());
    all += static_cast<double>(kernel.time.duration().count());
  }
  const bool are_rare = waits * 1000 < trace.kernels.size() && waited * 1000 < all;
  if (are_rare) {
    for (Kernel& kernel : trace.kernels) {
      kernel.awaited = k_no_kernel;
    }
  }
  return are_rare;
}

SpanKind kind_of_range(std::string_view name) {
  const auto matches = [&](std::string_view glob) {
    return !glob.empty() && glob_match(glob, name);
  };
  const auto* role = std::ranges::find_if(
      k_span_roles, [&](const SpanRole& one) { return std::ranges::any_of(one.names, matches); });
  return role == k_span_roles.end() ? SpanKind::range : role->kind;
}

void classify_ranges(Trace& trace) {
  PerName kind_of(trace.names, kind_of_range);
  for (Span& span : trace.spans) {
    span.kind = span.kind == SpanKind::range ? kind_of(span.name) : span.kind;
  }
}

/// One id can stand for several programs in turn, of which the last counts.
void sort_processes(std::vector<Process>& processes) {
  sort_by(processes, &Process::id);
  const auto earlier = std::ranges::unique(std::views::reverse(processes), {}, &Process::id);
  processes.erase(processes.begin(), earlier.begin().base());
}

void name_gpu(Trace& trace) {
  std::set<DeviceId> used = trace.work.devices();
  for (const CountedLaunch& launch : trace.counting.launches) {
    used.insert(launch.device);
  }
  std::set<std::string> models;
  for (const Device& device : trace.devices) {
    if (!device.name.empty() && (used.empty() || used.contains(device.id))) {
      models.insert(device.name);
    }
  }
  if (!models.empty()) {
    trace.environment.gpu = fmt::format("{}", fmt::join(models, " + "));
  }
}

}  // namespace

void finish(Trace& trace) {
  const auto start = [](const auto& event) { return event.time.start; };
  sort_by(trace.kernels, start);
  sort_by(trace.copies, start);
  sort_by(trace.memsets, start);
  sort_by(trace.graph_runs, start);
  sort_by(trace.calls, start);
  // An enclosing range comes before those inside it.
  sort_by(trace.spans, [](const Span& span) { return std::pair(span.time.start, -span.time.end); });
  sort_by(trace.memory, [](const MemoryChange& change) { return change.time; });
  sort_by(trace.tensor_levels, [](const TensorLevel& level) {
    return std::tuple(level.process, level.device, level.time);
  });
  sort_by(trace.device_samples, [](const DeviceSample& sample) { return sample.time; });
  sort_by(trace.counting.launches, [](const CountedLaunch& launch) { return launch.time; });
  std::ranges::sort(trace.node_origins);
  sort_processes(trace.processes);
  classify_ranges(trace);
  assign_contexts(trace.calls, trace.spans, trace.contexts);

  LaunchIndex index(trace.calls);
  WorkSummariser summariser;
  StreamOrder streams(trace.kernels);
  std::size_t waits = 0;
  for_each_operation(trace, [&]<typename Work>(Work& work) {
    if constexpr (std::is_same_v<Work, Kernel>) {
      work.awaited = streams.awaited_by(work);
      waits += work.awaited != k_no_kernel ? 1 : 0;
    }
    work.launch = index.launch_of(work);
    summariser.add(work, work.launch == k_no_launch ? nullptr : &trace.calls[work.launch]);
  });
  trace.work = std::move(summariser).result();
  trace.work.has_waits = waits > 0 && !dismiss_rare_waits(trace, waits);
  name_gpu(trace);
}

std::optional<int> rank_of(const Trace& trace, ProcessId process) {
  const auto found = std::ranges::equal_range(trace.processes, process, {}, &Process::id);
  return found.empty() ? std::nullopt : found.front().rank;
}

ContextId origin_of(const Trace& trace, const Kernel& kernel) {
  const auto node_of = [](const auto& one) {
    return std::tuple(one.process, one.graph, one.graph_node);
  };
  const auto made = std::ranges::equal_range(trace.node_origins, node_of(kernel), {}, node_of);
  return made.empty() ? origin_of(trace, static_cast<const Operation&>(kernel))
                      : made.front().context;
}

Nanos earliest_time(const Trace& trace) {
  std::optional<Nanos> earliest;
  const auto include = [&](Nanos time) { earliest = std::min(earliest.value_or(time), time); };
  for_each_time(trace, [&](const Interval& time) { include(time.start); }, include);
  if (trace.captured.has(Activity::process)) {
    include(trace.usage.lifetime.start);
  }
  return earliest.value_or(Nanos());
}

}  // namespace perfgate
