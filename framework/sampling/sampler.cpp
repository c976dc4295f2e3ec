#include "framework/sampling/sampler.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "framework/metrics/counters.hpp"
#include "framework/metrics/groups.hpp"
#include "framework/sampling/counter_sample.hpp"
#include "framework/sampling/sample_window.hpp"
#include "framework/trace/timeline_excerpt.hpp"
#include "framework/trace/validity.hpp"

namespace perfgate {
namespace {

/// Without a stop, the window ends at the process's last call, which a light run does not see.
bool profiler_left_on(const Trace& trace) {
  std::set<ProcessId> on;
  for (const Span& call : trace.calls) {
    if (call.kind == SpanKind::profiler_start) {
      on.insert(call.process);
    } else if (call.kind == SpanKind::profiler_stop) {
      on.erase(call.process);
    }
  }
  return !on.empty();
}

double share_in_flight(const TraceView& view) {
  const Nanos length = view.extent.length();
  if (!view.open || length == Nanos{}) {
    return 1;
  }
  return 1 - *as_value(view.open_time().length()) / *as_value(length);
}

/// Light runs cannot see where the last work of a window or range ends.
void sample_closes(Sample& sample, const TraceView& window, const Workload& workload) {
  const bool unseen =
      workload.window.kind == Window::Kind::profiler && profiler_left_on(*window.trace);
  sample.add({subjects::k_close}, k_in_flight, unseen ? 1 : share_in_flight(window));
  for (const Budget& budget : workload.budgets) {
    const Subject close{subjects::k_close, to_string(budget.scope)};
    if (budget.scope.kind == Scope::Kind::range && !sample.subjects.contains(close)) {
      const std::optional<TraceView> range = select_scope(window, budget.scope);
      sample.add(close, k_in_flight, range && !unseen ? share_in_flight(*range) : 1);
    }
  }
}

}  // namespace

std::vector<Budget> counter_budgets(const Workload& workload) {
  std::vector<Budget> budgets;
  std::ranges::copy_if(workload.budgets, std::back_inserter(budgets), [&](const Budget& budget) {
    return workload.source == Source::probe && find_counter(budget.metric);
  });
  return budgets;
}

CounterRequest request_for_budgets(const Workload& workload) {
  std::set<std::string> counters;
  std::map<Scope::Kind, std::set<std::string>> globs;
  for (const Budget& budget : counter_budgets(workload)) {
    counters.insert(budget.metric);
    globs[budget.scope.kind].insert(budget.scope.pattern);
  }
  const bool only_kernels = globs.size() == 1 && globs.contains(Scope::Kind::kernel);
  const auto listed = [](const std::set<std::string>& names) {
    return std::vector(names.begin(), names.end());
  };
  return {.counters = listed(counters),
          .kernels = only_kernels ? listed(globs[Scope::Kind::kernel]) : std::vector<std::string>(),
          .window = workload.window,
          .ranges = listed(globs[Scope::Kind::range]),
          .launches = workload.counter_launches};
}

Sampler::Sampler(const Workload& workload, Provenance provenance)
    : workload_(&workload), provenance_(std::move(provenance)) {
  std::ranges::transform(workload.budgets, std::back_inserter(scopes_), &Budget::scope);
  for (const Budget& budget : counter_budgets(workload)) {
    counted_scopes_[budget.scope] = {};
    provenance_.counter_launches = workload.counter_launches;
  }
}

Sample Sampler::sample(RunKind kind, const Trace& trace) {
  const TraceView window = valid_window(trace, workload_->window);
  if (kind == RunKind::traced) {
    return sample_traced(window);
  }
  require_same_gpu(provenance_.gpu, trace);
  if (kind == RunKind::light) {
    return sample_metrics(window, scopes_);
  }
  Sample sample = sample_kernel_counters(window);
  for (const auto& [scope, traced] : counted_scopes_) {
    sample_counters(sample, window, scope, traced.counts.empty() ? nullptr : &traced);
  }
  return sample;
}

Sample Sampler::sample_traced(const TraceView& window) {
  note_provenance(provenance_, window, std::exchange(is_first_, false));
  Sample sample = sample_window(window, scopes_);
  sample.timeline = illustrate(window);
  for (auto& [scope, traced] : counted_scopes_) {
    if (const std::optional<TraceView> view = select_scope(window, scope)) {
      traced.add(*view, provenance_.counter_launches);
    }
  }
  if (workload_->source == Source::probe) {
    sample_closes(sample, window, *workload_);
  }
  return sample;
}

}  // namespace perfgate
