#include "framework/sampling/sampler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/metrics/counters.hpp"
#include "framework/metrics/groups.hpp"
#include "framework/model/masking.hpp"
#include "framework/origins/summary.hpp"
#include "framework/sampling/counter_sample.hpp"
#include "framework/sampling/launch_pace.hpp"
#include "framework/sampling/module_sample.hpp"
#include "framework/sampling/ranges_apart.hpp"
#include "framework/sampling/sample_window.hpp"
#include "framework/trace/illustrate.hpp"
#include "framework/trace/occurrences.hpp"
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

/// Light runs cannot see where the last work of a window or range ends. `view` is null if it never
/// opened.
void sample_close(Sample& sample, const Scope& scope, const TraceView* view, bool is_unseen) {
  sample.subjects[{subjects::k_close, to_string(scope)}].figures[k_in_flight].value =
      view != nullptr && !is_unseen ? share_in_flight(*view) : 1;
}

/// Whether it opens or closes by steps that only a record of launches shows.
bool hangs_on_launches(const Window& window) {
  return window.marker && window.marker->is_in_launches() &&
         (window.kind == Window::Kind::steps || window.max_steps);
}

void sample_closes(Sample& sample, const TraceView& window, const Window& spec,
                   std::span<const Budget> budgets, std::span<const RangeApart> apart) {
  const bool is_unseen = hangs_on_launches(spec) ||
                         (spec.kind == Window::Kind::profiler && profiler_left_on(*window.trace));
  sample_close(sample, {}, &window, is_unseen);
  sample.add({subjects::k_close}, k_host_lead, timed_steps(window).host_lead);
  for (const RangeApart& range : apart) {
    sample_close(sample, range.scope, &range.view, is_unseen);
  }
  for (const Budget& budget : budgets) {
    const Scope& scope = budget.scope;
    if (scope.kind == Scope::Kind::range && !budget.each &&
        !sample.subjects.contains({subjects::k_close, to_string(scope)})) {
      const std::optional<TraceView> range = select_scope(window, scope);
      sample_close(sample, scope, range ? &*range : nullptr, is_unseen);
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

std::vector<Budget> module_budgets(const Workload& workload) {
  std::vector<Budget> budgets;
  std::ranges::copy_if(workload.budgets, std::back_inserter(budgets), [](const Budget& budget) {
    return budget.scope.kind == Scope::Kind::module;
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
    : workload_(&workload), window_(workload.window), provenance_(std::move(provenance)) {
  std::ranges::transform(workload.budgets, std::back_inserter(scopes_), &Budget::scope);
  std::erase_if(scopes_, [](const Scope& scope) { return scope.kind == Scope::Kind::module; });
  for (const Budget& budget : counter_budgets(workload)) {
    counted_scopes_[budget.scope] = {};
    provenance_.counter_launches = workload.counter_launches;
  }
}

void Sampler::follow(const StepMarker& marker) {
  if (is_first_) {
    window_.marker = marker;
  }
}

TraceView Sampler::window_of(RunKind kind, const Trace& trace) const {
  // Such a run serves only figures that need no window.
  const bool is_blind = kind == RunKind::light && hangs_on_launches(window_);
  return valid_window(trace, is_blind ? Window{} : window_);
}

Sample Sampler::sample(RunKind kind, const TraceView& window) {
  if (kind == RunKind::traced) {
    return sample_traced(window);
  }
  require_same_gpu(provenance_.gpu, *window.trace);
  if (kind == RunKind::origins) {
    return sample_origins(window);
  }
  if (kind == RunKind::light) {
    Sample sample = sample_metrics(window, scopes_);
    sample_apart(sample, ranges_apart(window, workload_->budgets));
    return sample;
  }
  Sample sample = sample_kernel_counters(window);
  for (const auto& [scope, traced] : counted_scopes_) {
    sample_counters(sample, window, scope, traced.counts.empty() ? nullptr : &traced);
  }
  return sample;
}

Sample Sampler::sample_origins(const TraceView& window) const {
  require_stacks(*window.trace);
  Sample sample;
  sample_modules(sample, window, module_budgets(*workload_));
  if (workload_->locate) {
    SourceTree tree(workload_->cwd, secrets_of(*workload_));
    sample.origins = summarise_origins(window, tree);
  }
  return sample;
}

Sample Sampler::sample_traced(const TraceView& window) {
  if (is_first_) {
    window_ = settled_by(window, window_);
    provenance_.window = to_string(window_);
  }
  note_provenance(provenance_, window, window_, std::exchange(is_first_, false));
  Sample sample = sample_window(window, scopes_);
  const std::vector<RangeApart> apart = ranges_apart(window, workload_->budgets);
  sample_apart(sample, apart);
  sample.illustration = illustrate(window);
  for (auto& [scope, traced] : counted_scopes_) {
    if (const std::optional<TraceView> view = select_scope(window, scope)) {
      traced.add(*view, provenance_.counter_launches);
    }
  }
  if (workload_->source == Source::probe) {
    sample_launch_pace(sample, window);
  }
  // A light run could not be told when to end.
  if (workload_->source == Source::probe && !(window_.max_steps && hangs_on_launches(window_))) {
    sample_closes(sample, window, window_, workload_->budgets, apart);
  }
  return sample;
}

}  // namespace perfgate
