#include "framework/importers/sqlite/cupti_records.hpp"

#include <algorithm>
#include <tuple>

#include "framework/importers/common/impossible_times.hpp"
#include "framework/importers/common/lost_kernels.hpp"

namespace perfgate {

LaunchShape launch_shape(const Rows& kernel) {
  return {.grid = {kernel.word("gridX"), kernel.word("gridY"), kernel.word("gridZ")},
          .block = {kernel.word("blockX"), kernel.word("blockY"), kernel.word("blockZ")},
          .registers = kernel.word("registersPerThread"),
          .static_shared = kernel.word("staticSharedMemory"),
          .dynamic_shared = kernel.word("dynamicSharedMemory")};
}

void add_named_call(Trace& trace, Span call, std::string_view name) {
  name = wire::plain_call_name(name);
  call.name = trace.names.intern(name);
  call.kind = wire::classify_call(name);
  call.time.end = std::max(call.time.start, call.time.end);
  trace.calls.push_back(call);
}

void add_recorded_call(Trace& trace, const Span& event, std::string_view name, const Rows& row) {
  add_named_call(trace, event, name);
  Span& call = trace.calls.back();
  const bool is_launch = call.kind == SpanKind::launch || call.kind == SpanKind::graph_launch;
  call.correlation = is_launch && row.word("returnValue") != 0 ? 0 : row.word("correlationId");
}

void drop_nested_calls(std::vector<Span>& calls) {
  const auto identity = [](const Span& call) {
    return std::tuple(call.process, call.thread, call.correlation);
  };
  std::ranges::stable_sort(calls, {}, [&](const Span& call) {
    return std::tuple(identity(call), call.time.start, -call.time.end);
  });
  std::size_t kept = 0;
  for (const Span& call : calls) {
    const bool nested = kept > 0 && call.correlation != 0 &&
                        identity(call) == identity(calls[kept - 1]) &&
                        call.time.end <= calls[kept - 1].time.end;
    if (!nested) {
      calls[kept++] = call;
    }
  }
  calls.resize(kept);
}

std::map<ProcessId, Interval> process_lifetimes(const Trace& trace) {
  std::map<ProcessId, Interval> lifetimes;
  const auto include = [&](const auto& event) {
    Interval& life = lifetimes.try_emplace(event.process, event.time).first->second;
    life = {std::min(life.start, event.time.start),
            std::max({life.end, event.time.start, event.time.end})};
  };
  for_each_operation(trace, include);
  for_each_span(trace, include);
  return lifetimes;
}

void close_open_ranges(Trace& trace) {
  const std::map<ProcessId, Interval> lifetimes = process_lifetimes(trace);
  for (Span& span : trace.spans) {
    span.time.end = span.time.end == k_still_open ? lifetimes.at(span.process).end
                                                  : std::max(span.time.start, span.time.end);
  }
}

void assess_cuda_events(Trace& trace) {
  drop_untimed_work(trace);
  const bool has_kernels = !trace.kernels.empty() || !trace.graph_runs.empty();
  const bool has_copies = !trace.copies.empty() || !trace.memsets.empty();
  if (!has_kernels && !has_copies && trace.calls.empty()) {
    return;
  }
  const auto calls = [&](SpanKind kind) {
    return static_cast<std::size_t>(std::ranges::count(trace.calls, kind, &Span::kind));
  };
  if (!trace.calls.empty()) {
    trace.captured.add(Activity::calls);
  }
  if (!all_kernels_lost(trace)) {
    trace.captured.add(Activity::kernels);
  }
  // Copies that were captured into a graph leave no records of their own.
  if (has_copies || !trace.graph_runs.empty() ||
      calls(SpanKind::copy) + calls(SpanKind::memset) == 0) {
    trace.captured.add(Activity::copies);
  }
}

}  // namespace perfgate
