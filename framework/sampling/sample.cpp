#include "framework/sampling/sample.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/sampling/counter_sample.hpp"
#include "framework/sampling/ranks.hpp"
#include "framework/sampling/redefinitions.hpp"
#include "framework/sampling/tallies.hpp"
#include "framework/trace/data_loaders.hpp"
#include "framework/trace/unmatched_scopes.hpp"
#include "framework/trace/validity.hpp"

namespace perfgate {
namespace {

/// A Run's series while a run is added to them. A sorted vector would take quadratic time.
using SeriesMap = std::map<std::pair<Scope, std::string>, Series>;

Series& add_value(SeriesMap& all, std::string_view metric, const Scope& scope,
                  std::optional<double> value, const std::string& why_none) {
  const std::string name(metric);
  Series& series = all.try_emplace({scope, name}, Series{name, scope}).first->second;
  if (series.missing.empty() && value) {
    series.samples.push_back(*value);
  } else if (series.missing.empty()) {
    series.missing = why_none;
  }
  return series;
}

void add_scope(SeriesMap& all, const TraceView& window, const Scope& scope) {
  const bool whole = scope.kind == Scope::Kind::whole;
  const std::optional<TraceView> narrowed = whole ? std::nullopt : select_scope(window, scope);
  const TraceView* view = narrowed ? &*narrowed : nullptr;
  view = whole ? &window : view;
  std::string why_none = "the trace lacks what it takes to measure this";
  if (scope.kind == Scope::Kind::kernel && !window.graph_runs.empty()) {
    view = nullptr;
    why_none =
        "graphs that were traced as a whole may hold more of these kernels; record with nsys's "
        "--cuda-graph-trace node";
  } else if (view == nullptr) {
    const Problem problem = unmatched_scope(window, scope);
    why_none = problem.cause + "; " + problem.remedy;
  }
  for (const Metric& metric : all_metrics()) {
    if (metric.is_counter() || !metric.applies_to(scope.kind) ||
        !window.trace->captured.covers(metric.needs)) {
      continue;
    }
    if (const BlindSpot* spot = blind_spot_of(metric, *window.trace)) {
      add_value(all, metric.name, scope, std::nullopt, spot->cause);
    } else if (view == nullptr) {
      add_value(all, metric.name, scope, std::nullopt, why_none);
    } else {
      add_value(all, metric.name, scope, metric.measure(*view),
                metric.lacking.empty() ? why_none : std::string(metric.lacking));
    }
  }
}

/// A benchmark that failed has a time of zero or none, which must not read as a speed-up.
void add_benchmarks(SeriesMap& all, const Trace& trace) {
  using State = BenchmarkResult::State;
  for (const BenchmarkResult& result : trace.benchmarks) {
    const Scope scope{Scope::Kind::benchmark, valid_utf8(result.name)};
    if (result.state == State::measured && result.message.empty()) {
      for (const auto& [metric, value] : result.values) {
        add_value(all, metric, scope, value, "");
      }
    } else {
      const std::string_view what =
          result.state == State::skipped ? Series::k_skipped : "the benchmark failed";
      add_value(all, "real_time", scope, std::nullopt,
                fmt::format("{}{}{}", what, result.message.empty() ? "" : ": ", result.message));
    }
  }
}

void add_kernels(Run& run, const TraceView& window) {
  std::map<std::string, KernelSummary> all;
  for (KernelSummary& summary : std::exchange(run.kernels, {})) {
    KernelSummary& slot = all[summary.name];
    slot = std::move(summary);
  }
  // A kernel that a process did not run took no time in it.
  const auto pad = [&](KernelSummary& summary) {
    summary.times.resize(run.runs);
    summary.counts.resize(run.runs);
  };
  for (const auto& [id, total] : window.kernel_totals()) {
    const std::string name = valid_utf8(window.trace->names[id]);
    KernelSummary& summary =
        all.try_emplace(name, KernelSummary{.name = name, .shape = total.shape}).first->second;
    pad(summary);
    summary.times.back() += static_cast<double>(total.time.count());
    summary.counts.back() += static_cast<double>(total.count);
  }
  for (auto& [name, summary] : all) {
    pad(run.kernels.emplace_back(std::move(summary)));
  }
}

}  // namespace

void add_sample(Run& run, const TraceView& window, std::span<const Scope> scopes,
                const TracedScopes& traced) {
  ++run.runs;
  SeriesMap all;
  for (Series& series : std::exchange(run.series, {})) {
    Series& slot = all[{series.scope, series.metric}];
    slot = std::move(series);
  }
  std::set<Scope> distinct(scopes.begin(), scopes.end());
  distinct.insert(Scope{});
  for (const Scope& scope : distinct) {
    if (scope.kind != Scope::Kind::benchmark) {
      add_scope(all, window, scope);
    }
  }
  for (const Series& one : sample_counters(window, distinct, traced)) {
    const auto value = one.samples.empty() ? std::nullopt : std::optional(one.samples.front());
    Series& series = add_value(all, one.metric, one.scope, value, one.missing);
    series.extrapolated = one.extrapolated;
    series.remark = one.remark;
  }
  add_benchmarks(all, *window.trace);
  for (auto& [key, series] : all) {
    if (std::ssize(series.samples) != run.runs) {
      series.samples.clear();
      series.missing = series.missing.empty() ? "some runs did not record it" : series.missing;
    }
    run.series.push_back(std::move(series));
  }
  add_kernels(run, window);
}

void add_window(Run& run, const TraceView& window, std::span<const Scope> scopes) {
  const Trace& trace = *window.trace;
  if (run.runs == 0) {
    run.gpu = gpu_slug(trace);
    run.environment = trace.environment;
    run.command = trace.command;
    if (run.environment.machine.empty() && !trace.devices.empty()) {
      run.environment.machine = machine_fingerprint(trace.devices.front().uuid);
    }
  }
  require_same_gpu(run, trace);
  // First, since its pass over the gaps serves the metrics too.
  const std::vector<Tally> tallies = tally_window(window);
  add_sample(run, window, scopes);
  add_tallies(run, tallies);
  add_ranks(run.ranks, summarise_ranks(window));
  run.redefined.merge(redefined_in(window));
  run.loader = summarise_loader(window);
}

}  // namespace perfgate
