#include "framework/sampling/run_builder.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "framework/metrics/groups.hpp"
#include "framework/sampling/sample.hpp"
#include "framework/stats/summary.hpp"
#include "framework/trace/timeline_excerpt.hpp"
#include "framework/trace/validity.hpp"

namespace perfgate {
namespace {

/// Well below both the noise of host times and what tracing adds to them.
constexpr double k_most_in_flight = 0.02;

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

/// Each light run's wall time with the busy time of a traced run. They are taken in pairs, so that
/// the samples carry the noise of both.
std::vector<double> idle_within(std::vector<double> light_walls, const Series& traced_idle,
                                const Series& traced_wall) {
  for (std::size_t run = 0; run < light_walls.size(); ++run) {
    const std::size_t partner = run % traced_idle.samples.size();
    const double busy = (1 - traced_idle.samples[partner]) * traced_wall.samples[partner];
    light_walls[run] = busy < light_walls[run] ? 1 - busy / light_walls[run] : 0;
  }
  return light_walls;
}

}  // namespace

RunBuilder::RunBuilder(Run empty, Window window, std::vector<Scope> scopes, bool allow_light)
    : window_(std::move(window)),
      scopes_(std::move(scopes)),
      allow_light_(allow_light),
      traced_(std::move(empty)) {}

void RunBuilder::add(RunKind kind, const Trace& trace) {
  const TraceView window = valid_window(trace, window_);
  if (kind == RunKind::light) {
    require_same_gpu(traced_, trace);
    add_sample(light_, window, scopes_);
    return;
  }
  if (kind == RunKind::counters) {
    require_same_gpu(traced_, trace);
    add_sample(counted_, window, scopes_, traced_scopes_);
    kernel_counters_ = counters_by_kernel(window);
    return;
  }
  add_window(traced_, window, scopes_);
  traced_.timeline = illustrate(window);
  note_kernels(window);
  if (allow_light_) {
    note_work_in_flight(window);
  }
}

void RunBuilder::expect_counter(const Budget& budget) {
  expected_counters_.push_back({.metric = budget.metric, .scope = budget.scope});
}

void RunBuilder::give_up_counters(const std::string& why) {
  for (Series& series : expected_counters_) {
    series.missing = why;
  }
}

Run RunBuilder::build() const {
  Run run = traced_;
  run.light_runs = light_.runs;
  for (Series& series : run.series) {
    series.light = light_samples(series);
  }
  run.counter_runs = counted_.runs;
  for (const Series& expected : expected_counters_) {
    run.series.push_back(counter_series(expected));
  }
  std::ranges::stable_sort(
      run.series, {}, [](const Series& series) { return std::tie(series.scope, series.metric); });
  attach_counters(run, kernel_counters_);
  return run;
}

Series RunBuilder::counter_series(const Series& expected) const {
  const Series* read = find_series(counted_, expected.metric, expected.scope);
  Series series = read != nullptr && expected.missing.empty() ? *read : expected;
  series.from_counter_runs = true;
  return series;
}

void RunBuilder::note_kernels(const TraceView& window) {
  std::set<Scope> scopes;
  for (const Series& expected : expected_counters_) {
    scopes.insert(expected.scope);
  }
  for (const Scope& scope : scopes) {
    if (const std::optional<TraceView> view = select_scope(window, scope)) {
      traced_scopes_[scope].add(*view, traced_.counter_launches);
    }
  }
}

void RunBuilder::note_work_in_flight(const TraceView& window) {
  const bool unseen = window_.kind == Window::Kind::profiler && profiler_left_on(*window.trace);
  in_flight_[{}].push_back(unseen ? 1 : share_in_flight(window));
  for (const Scope& scope : std::set(scopes_.begin(), scopes_.end())) {
    if (scope.kind == Scope::Kind::range) {
      const std::optional<TraceView> range = select_scope(window, scope);
      in_flight_[scope].push_back(range && !unseen ? share_in_flight(*range) : 1);
    }
  }
}

bool RunBuilder::closes_promptly(const Scope& scope) const {
  const auto shares = in_flight_.find(scope);
  return shares != in_flight_.end() && *stats::median(shares->second) <= k_most_in_flight;
}

std::optional<std::vector<double>> RunBuilder::light_samples(const Series& series) const {
  const Metric* metric = find_metric(series.metric);
  if (!allow_light_ || series.samples.empty() || metric == nullptr || !metric->suits_light_runs()) {
    return std::nullopt;
  }
  // The process tree's figures do not depend on the window.
  if (!metric->needs.has(Activity::process) && !closes_promptly(series.scope)) {
    return std::nullopt;
  }
  if (series.metric != "gpu_idle_fraction") {
    return seen_by_light_runs(series.metric, series.scope);
  }
  const auto walls = seen_by_light_runs("wall_time", series.scope);
  if (!walls || !has_samples(traced_, "wall_time", series.scope)) {
    return std::nullopt;
  }
  return idle_within(*walls, series, *find_series(traced_, "wall_time", series.scope));
}

std::optional<std::vector<double>> RunBuilder::seen_by_light_runs(std::string_view metric,
                                                                  const Scope& scope) const {
  if (light_.runs == 0) {
    return std::vector<double>();
  }
  return has_samples(light_, metric, scope)
             ? std::optional(find_series(light_, metric, scope)->samples)
             : std::nullopt;
}

}  // namespace perfgate
