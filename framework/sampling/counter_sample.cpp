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

void sample_counters(Sample& sample, const TraceView& window, const Scope& scope,
                     const TracedKernels* traced) {
  const std::vector<std::string> names = counters_in(*window.trace);
  if (names.empty()) {
    return;
  }
  const std::optional<TraceView> view = select_scope(window, scope);
  const CounterEstimate refusal{.why_none = why_refused(window, scope, view, traced)};
  for (const std::string& name : names) {
    CounterEstimate estimate =
        refusal.why_none.empty() ? counter_in(*view, *find_counter(name)) : refusal;
    estimate.uneven = estimate.uneven || (traced != nullptr && traced->uneven);
    sample.subjects[subject_of(scope)].figures[name] = {estimate.value, estimate.why_none,
                                                        estimate.remark(),
                                                        estimate.profiled < estimate.launches};
  }
}

Sample sample_kernel_counters(const TraceView& window) {
  const Trace& trace = *window.trace;
  std::map<NameId, std::vector<const CountedLaunch*>> by_kernel;
  for (const CountedLaunch* launch : window.launches) {
    by_kernel[launch->kernel].push_back(launch);
  }
  const CounterEstimator estimator(trace);
  Sample sample;
  for (const std::string& name : counters_in(trace)) {
    const Counter counter = *find_counter(name);
    for (const auto& [kernel, launches] : by_kernel) {
      if (const CounterEstimate estimate = estimator.estimate(counter, launches); estimate.value) {
        sample.add({subjects::k_kernel, valid_utf8(trace.names[kernel])}, name,
                   estimate.per_launch(counter));
      }
    }
  }
  return sample;
}

void attach_counters(Measurement& measurement, const Sample& sample) {
  for (const auto& [subject, entry] : sample.subjects) {
    if (subject.kind == subjects::k_kernel && measurement.find(subject) != nullptr) {
      for (const auto& [name, figure] : entry.figures) {
        measurement[subject].figures.emplace(
            name, Series{.samples = {*figure.value}, .from_counter_runs = true});
      }
    }
  }
}

}  // namespace perfgate
