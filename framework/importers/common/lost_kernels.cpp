#include "framework/importers/common/lost_kernels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "framework/base/text.hpp"
#include "framework/importers/common/full_syncs.hpp"

namespace perfgate {
namespace {

/// When each process was capturing a graph. Any of its threads may launch into the capture.
class Captures {
 public:
  explicit Captures(const Trace& trace) {
    std::map<ProcessId, std::vector<std::pair<Nanos, bool>>> edges;
    for (const Span& call : trace.calls) {
      const std::string& name = trace.names[call.name];
      const bool begins = name.find("StreamBeginCapture") != std::string::npos;
      if (begins || name.ends_with("StreamEndCapture")) {
        edges[call.process].emplace_back(call.time.start, begins);
      }
    }
    for (auto& [process, own] : edges) {
      std::ranges::stable_sort(own, {}, &std::pair<Nanos, bool>::first);
      times_.emplace(process, pair_up(own));
    }
  }

  bool hold(const Span& call) const {
    const auto times = times_.find(call.process);
    return times != times_.end() && times->second.find(call.time.start).has_value();
  }

 private:
  /// A capture may have begun before the recording, or outlast it.
  static IntervalSet pair_up(const std::vector<std::pair<Nanos, bool>>& edges) {
    std::vector<Interval> captures;
    std::vector<Nanos> open;
    for (const auto& [time, begins] : edges) {
      if (begins) {
        open.push_back(time);
      } else if (open.empty()) {
        captures.push_back({Nanos::min(), time});
      } else {
        captures.push_back({open.back(), time});
        open.pop_back();
      }
    }
    if (!open.empty()) {
      captures.push_back({open.front(), Nanos::max()});
    }
    return IntervalSet(std::move(captures));
  }

  std::map<ProcessId, IntervalSet> times_;
};

struct Launch {
  const Span* call = nullptr;
  bool has_work = false;
};

/// What one process launched, and the kernels that cannot be set against that.
struct Ledger {
  /// In the order made.
  std::vector<Launch> launches;
  /// Kernels without an id, each of which may be any launch's.
  std::size_t anonymous = 0;
  /// Kernels that were already queued when the recording began.
  std::size_t inherited = 0;
};

/// A graph may be empty, or have only host nodes. Losses come in runs.
void excuse_lone_graphs(std::vector<Launch>& launches) {
  const auto lacks_work = [&](std::size_t at) {
    return at < launches.size() && !launches[at].has_work;
  };
  for (std::size_t at = 0; at < launches.size(); ++at) {
    if (launches[at].call->kind == SpanKind::graph_launch && (at == 0 || !lacks_work(at - 1)) &&
        !lacks_work(at + 1)) {
      launches[at].has_work = true;
    }
  }
}

void add_launches(const Trace& trace, std::map<ProcessId, Ledger>& ledgers) {
  std::vector<std::pair<ProcessId, std::uint32_t>> ids;
  for_each_operation(
      trace, [&](const Operation& work) { ids.emplace_back(work.process, work.correlation); });
  std::ranges::sort(ids);
  const Captures captures(trace);
  for (const Span& call : trace.calls) {
    if ((call.kind != SpanKind::launch && call.kind != SpanKind::graph_launch) ||
        call.correlation == 0) {
      continue;
    }
    const bool has_work =
        std::ranges::binary_search(ids, std::pair(call.process, call.correlation));
    if (!has_work && captures.hold(call)) {
      continue;
    }
    std::vector<Launch>& launches = ledgers[call.process].launches;
    // Old CUPTI numbers a runtime call and the driver call within it separately.
    const Span* outer = launches.empty() ? nullptr : launches.back().call;
    if (outer != nullptr && outer->thread == call.thread && call.time.start < outer->time.end) {
      launches.back().has_work |= has_work;
    } else {
      launches.push_back({&call, has_work});
    }
  }
}

std::map<ProcessId, Ledger> ledgers_of(const Trace& trace) {
  std::map<ProcessId, Ledger> ledgers;
  std::map<ProcessId, bool> caught_up;
  for (const Kernel& kernel : trace.kernels) {
    if (kernel.launch != k_no_launch) {
      caught_up[kernel.process] = true;
    } else if (kernel.correlation == 0) {
      ++ledgers[kernel.process].anonymous;
    } else if (!caught_up[kernel.process]) {
      ++ledgers[kernel.process].inherited;
    }
  }
  add_launches(trace, ledgers);
  for (auto& [process, ledger] : ledgers) {
    excuse_lone_graphs(ledger.launches);
  }
  return ledgers;
}

/// One process's launches without work.
struct Shortfall {
  /// Before the first that has any.
  std::size_t leading = 0;
  /// Known to have run while the recording lasted.
  std::size_t certain = 0;
  /// Perhaps still queued at its end.
  std::size_t trailing = 0;
};

Shortfall shortfall_of(const std::vector<Launch>& launches, const FullSyncs& syncs) {
  const auto whole =
      static_cast<std::size_t>(std::ranges::count(launches, true, &Launch::has_work));
  Shortfall shortfall;
  std::size_t later = whole;
  for (const auto& [call, has_work] : launches) {
    if (has_work) {
      --later;
    } else if (later == whole && whole > 0) {
      ++shortfall.leading;
    } else {
      // While one stream is held up, others go ahead.
      const std::size_t may_overtake = syncs.has_one_stream(call->process) ? 0 : whole / 10;
      ++(later > may_overtake || syncs.after(*call) ? shortfall.certain : shortfall.trailing);
    }
  }
  return shortfall;
}

/// An edge may lack a share of a long recording's launches, or a handful of a short one's. Sound
/// captures that were stopped in mid-run lack up to 1% at their end.
std::size_t count_lost(const Ledger& ledger, const FullSyncs& syncs) {
  const std::size_t count = ledger.launches.size();
  const std::size_t at_start = std::max(count / 100, std::min<std::size_t>(count / 50, 3));
  const std::size_t at_end =
      std::max(count / 50, std::min<std::size_t>(count / 10, 5)) + ledger.inherited;
  const auto [leading, certain, trailing] = shortfall_of(ledger.launches, syncs);
  const std::size_t lost =
      certain + (leading > at_start ? leading : 0) + (trailing > at_end ? trailing : 0);
  return lost - std::min(lost, ledger.anonymous);
}

}  // namespace

std::optional<Problem> all_kernels_lost(const Trace& trace) {
  if (!trace.kernels.empty() || !trace.graph_runs.empty()) {
    return std::nullopt;
  }
  // A graph may hold only copies.
  bool graphs_ran = false;
  for_each_operation(trace, [&](const Operation& work) { graphs_ran |= work.graph != 0; });
  const Captures captures(trace);
  const auto launches = std::ranges::count_if(trace.calls, [&](const Span& call) {
    return (call.kind == SpanKind::launch && !captures.hold(call)) ||
           (call.kind == SpanKind::graph_launch && !graphs_ran);
  });
  if (launches == 0) {
    return std::nullopt;
  }
  return Problem{"the file has " + counted(launches, "launch call") + " but no kernels",
                 "record it again with a profiler that supports the GPU and driver, and look for "
                 "CUPTI's warnings in the program's output"};
}

std::optional<Problem> lost_kernels(const Trace& trace) {
  if (std::optional<Problem> loss = all_kernels_lost(trace)) {
    return loss;
  }
  const FullSyncs syncs(trace);
  std::size_t launches = 0;
  std::size_t lost = 0;
  for (const auto& [process, ledger] : ledgers_of(trace)) {
    launches += ledger.launches.size();
    lost += count_lost(ledger, syncs);
  }
  if (lost == 0) {
    return std::nullopt;
  }
  return Problem{fmt::format("the file lacks the kernels of {} of its {}", lost,
                             counted(launches, "launch call")),
                 "record fewer steps in a fresh process, and synchronise the device before the "
                 "profiler stops"};
}

}  // namespace perfgate
