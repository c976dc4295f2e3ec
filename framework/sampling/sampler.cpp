#include "framework/sampling/sampler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/metrics/counters.hpp"
#include "framework/metrics/groups.hpp"
#include "framework/sampling/counter_sample.hpp"
#include "framework/sampling/sample_window.hpp"
#include "framework/trace/each_range.hpp"
#include "framework/trace/illustrate.hpp"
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

/// Quoted if it could pass for a glob, or for another name once it is valid UTF-8.
Scope scope_named(const std::string& range) {
  const bool is_plain =
      range.find_first_of("*?") == std::string::npos && valid_utf8(range) == range;
  return {Scope::Kind::range, is_plain ? range : valid_utf8(fmt::format("{:?}", range))};
}

/// Light runs cannot see where the last work of a window or range ends. `view` is null if it never
/// opened.
void sample_close(Sample& sample, const Scope& scope, const TraceView* view, bool is_unseen) {
  sample.subjects[{subjects::k_close, to_string(scope)}].figures[k_in_flight].value =
      view != nullptr && !is_unseen ? share_in_flight(*view) : 1;
}

void sample_closes(Sample& sample, const TraceView& window, const Workload& workload) {
  const bool is_unseen =
      workload.window.kind == Window::Kind::profiler && profiler_left_on(*window.trace);
  sample_close(sample, {}, &window, is_unseen);
  for (const Budget& budget : workload.budgets) {
    const Scope& scope = budget.scope;
    if (scope.kind == Scope::Kind::range && budget.each) {
      for (const auto& [name, range] : select_each_range(window, scope.pattern)) {
        sample_close(sample, scope_named(window.trace->names[name]), &range, is_unseen);
      }
    } else if (scope.kind == Scope::Kind::range &&
               !sample.subjects.contains({subjects::k_close, to_string(scope)})) {
      const std::optional<TraceView> range = select_scope(window, scope);
      sample_close(sample, scope, range ? &*range : nullptr, is_unseen);
    }
  }
}

/// Only what budgets ask for, since there may be thousands of names.
void sample_each_range(Sample& sample, const TraceView& window, std::span<const Budget> budgets) {
  for (const Budget& budget : budgets) {
    if (!budget.each || budget.scope.kind != Scope::Kind::range) {
      continue;
    }
    for (const auto& [name, range] : select_each_range(window, budget.scope.pattern)) {
      Sample::Entry& entry = sample.subjects[subject_of(scope_named(window.trace->names[name]))];
      entry.facts[k_one_range] = valid_utf8(window.trace->names[name]);
      // Idle is judged beside wall time, and kernels beside the graphs that may hide some.
      for (const char* wanted :
           {budget.metric.c_str(), "wall_time", "whole_graph_time", "gpu_busy_time"}) {
        if (const Metric& metric = *find_metric(wanted);
            window.trace->captured.covers(metric.needs)) {
          entry.figures[wanted] = figure_of(metric, range);
        }
      }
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
    Sample sample = sample_metrics(window, scopes_);
    sample_each_range(sample, window, workload_->budgets);
    return sample;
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
  sample_each_range(sample, window, workload_->budgets);
  sample.illustration = illustrate(window);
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
