#include "framework/sampling/counter_sample.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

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
  std::set<std::string_view> imported;
  for (const KernelCounter& row : trace.counters) {
    imported.insert(row.metric);
  }
  for (const Counter& counter : all_counters()) {
    const bool has_parts =
        imported.contains(counter.part) && (counter.is_sum() || imported.contains(counter.per));
    if (imported.erase(counter.name) > 0 || has_parts) {
      names.emplace_back(counter.name);
    }
  }
  names.insert(names.end(), imported.begin(), imported.end());
  std::erase_if(names, [](const std::string& name) { return !find_counter(name); });
  return names;
}

std::map<std::string, CounterEstimate> estimate_counters(const TraceView& view) {
  const Trace& trace = *view.trace;
  const CounterEstimator own(trace);
  const ImportedCounters imported(view.counters);
  std::map<std::string, CounterEstimate> estimates;
  for (const std::string& name : counters_in(trace)) {
    const Counter counter = *find_counter(name);
    if (launches_graphs(view)) {
      estimates[name].why_none = k_in_graphs;
    } else {
      estimates[name] = trace.counters.empty() ? own.estimate(counter, view.launches)
                                               : imported.estimate(counter);
    }
  }
  return estimates;
}

void sample_counters(Sample& sample, const TraceView& window, const Scope& scope,
                     const TracedKernels* traced) {
  const std::vector<std::string> names = counters_in(*window.trace);
  if (names.empty()) {
    return;
  }
  const std::optional<TraceView> view = select_scope(window, scope);
  const CounterEstimate refusal{.why_none = why_refused(window, scope, view, traced)};
  std::map<std::string, CounterEstimate> estimates;
  if (refusal.why_none.empty()) {
    estimates = estimate_counters(*view);
  }
  for (const std::string& name : names) {
    CounterEstimate& estimate = estimates.try_emplace(name, refusal).first->second;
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
