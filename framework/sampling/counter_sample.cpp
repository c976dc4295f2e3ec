#include "framework/sampling/counter_sample.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/base/text.hpp"
#include "framework/trace/unmatched_scopes.hpp"

namespace perfgate {
namespace {

constexpr const char* k_in_graphs =
    "kernels in CUDA graphs cannot be profiled; switch graphs off for this workload, or budget a "
    "range or kernel outside them";

bool launches_graphs(const TraceView& view) {
  return view.call_total(SpanKind::graph_launch).count > 0;
}

/// Why the counters of a scope cannot be trusted; empty if they can. `traced` may be null.
std::string why_refused(const TraceView& window, const Scope& scope,
                        const std::optional<TraceView>& view, const TracedKernels* traced) {
  const bool may_hold_graphs = scope.kind == Scope::Kind::kernel && launches_graphs(window);
  if (traced != nullptr ? traced->in_graphs : may_hold_graphs) {
    return k_in_graphs;
  }
  if (!view) {
    const Problem problem = unmatched_scope(window, scope);
    return fmt::format("{}; {}", problem.cause, problem.remedy);
  }
  if (traced != nullptr && traced->counts.size() == 1 &&
      !traced->counts.contains(view->launches.size())) {
    return fmt::format(
        "the counter run launched {}, and traced runs {}; the workload must do the same work "
        "however slowly it runs",
        counted(view->launches.size(), "kernel"), *traced->counts.begin());
  }
  return {};
}

}  // namespace

std::vector<std::string> counters_in(const Trace& trace) {
  std::vector<std::string> names = trace.counting.counters;
  for (const KernelCounter& row : trace.counters) {
    if (std::ranges::count(names, row.metric) == 0) {
      names.push_back(row.metric);
    }
  }
  std::erase_if(names, [](const std::string& name) { return !find_counter(name); });
  return names;
}

CounterEstimate counter_in(const TraceView& view, const Counter& counter) {
  if (launches_graphs(view)) {
    return {.why_none = k_in_graphs};
  }
  return view.trace->counters.empty()
             ? CounterEstimator(*view.trace).estimate(counter, view.launches)
             : estimate_imported(counter, view.counters);
}

std::vector<Series> sample_counters(const TraceView& window, const std::set<Scope>& scopes,
                                    const TracedScopes& traced) {
  const std::vector<std::string> names = counters_in(*window.trace);
  std::vector<Series> all;
  for (const Scope& scope : scopes) {
    if (names.empty() || scope.kind == Scope::Kind::benchmark) {
      continue;
    }
    const std::optional<TraceView> view = select_scope(window, scope);
    const TracedKernels* known = traced.contains(scope) ? &traced.at(scope) : nullptr;
    const CounterEstimate refusal{.why_none = why_refused(window, scope, view, known)};
    for (const std::string& name : names) {
      CounterEstimate estimate =
          refusal.why_none.empty() ? counter_in(*view, *find_counter(name)) : refusal;
      estimate.uneven = estimate.uneven || (known != nullptr && known->uneven);
      Series& series =
          all.emplace_back(Series{.metric = name,
                                  .scope = scope,
                                  .missing = estimate.why_none,
                                  .extrapolated = estimate.profiled < estimate.launches,
                                  .remark = estimate.remark()});
      if (estimate.value) {
        series.samples.push_back(*estimate.value);
      }
    }
  }
  return all;
}

KernelCounters counters_by_kernel(const TraceView& window) {
  const Trace& trace = *window.trace;
  std::map<NameId, std::vector<const CountedLaunch*>> by_kernel;
  for (const CountedLaunch* launch : window.launches) {
    by_kernel[launch->kernel].push_back(launch);
  }
  const CounterEstimator estimator(trace);
  KernelCounters counters;
  for (const std::string& name : counters_in(trace)) {
    const Counter counter = *find_counter(name);
    for (const auto& [kernel, launches] : by_kernel) {
      if (const CounterEstimate estimate = estimator.estimate(counter, launches); estimate.value) {
        counters[valid_utf8(trace.names[kernel])][name] = estimate.per_launch(counter);
      }
    }
  }
  return counters;
}

void attach_counters(Run& run, const KernelCounters& counters) {
  for (KernelSummary& kernel : run.kernels) {
    if (const auto own = counters.find(kernel.name); own != counters.end()) {
      kernel.counters.insert(own->second.begin(), own->second.end());
    }
  }
}

}  // namespace perfgate
