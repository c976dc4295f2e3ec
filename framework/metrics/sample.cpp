#include "framework/metrics/sample.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "framework/base/text.hpp"
#include "framework/metrics/counter_sample.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/metrics/pytorch.hpp"
#include "framework/metrics/ranks.hpp"
#include "framework/metrics/tallies.hpp"
#include "framework/metrics/unmatched.hpp"
#include "framework/metrics/validity.hpp"

namespace perfgate {
namespace {

Series& add_value(Run& run, std::string_view metric, const Scope& scope,
                  std::optional<double> value, const std::string& why_none) {
  const auto key = [](const Series& series) {
    return std::tuple<const Scope&, std::string_view>(series.scope, series.metric);
  };
  auto series = std::ranges::lower_bound(run.series, std::tie(scope, metric), std::less<>(), key);
  if (series == run.series.end() || key(*series) != std::tie(scope, metric)) {
    series = run.series.insert(series, {.metric = std::string(metric), .scope = scope});
  }
  if (!value && series->missing.empty()) {
    series->missing = why_none;
  } else if (value && series->missing.empty()) {
    series->samples.push_back(*value);
  }
  return *series;
}

void add_scope(Run& run, const Slice& window, const Scope& scope) {
  const bool whole = scope.kind == Scope::Kind::whole;
  const std::optional<Slice> narrowed = whole ? std::nullopt : select_scope(window, scope);
  const Slice* slice = narrowed ? &*narrowed : nullptr;
  slice = whole ? &window : slice;
  std::string why_none = "the trace lacks what it takes to measure this";
  if (scope.kind == Scope::Kind::kernel && !window.graph_runs.empty()) {
    slice = nullptr;
    why_none =
        "graphs that were traced as a whole may hold more of these kernels; record with nsys's "
        "--cuda-graph-trace node";
  } else if (slice == nullptr) {
    const Problem problem = unmatched_scope(window, scope);
    why_none = problem.cause + "; " + problem.remedy;
  }
  for (const Metric& metric : all_metrics()) {
    if (!metric.is_counter() && metric.applies_to(scope.kind) &&
        window.trace->captured.covers(metric.needs)) {
      add_value(
          run, metric.name, scope, slice != nullptr ? metric.measure(*slice) : std::nullopt,
          slice != nullptr && !metric.lacking.empty() ? std::string(metric.lacking) : why_none);
    }
  }
}

/// A benchmark that failed has a time of zero or none, which must not read as a speed-up.
void add_benchmarks(Run& run, const Trace& trace) {
  using State = BenchmarkResult::State;
  for (const BenchmarkResult& result : trace.benchmarks) {
    const Scope scope{Scope::Kind::benchmark, valid_utf8(result.name)};
    if (result.state == State::measured && result.message.empty()) {
      for (const auto& [metric, value] : result.values) {
        add_value(run, metric, scope, value, "");
      }
    } else if (result.state != State::skipped) {
      add_value(run, "real_time", scope, std::nullopt, "the benchmark failed: " + result.message);
    }
  }
}

void add_kernels(Run& run, const Slice& window) {
  // A kernel that a process did not run took no time in it.
  for (KernelSummary& summary : run.kernels) {
    summary.times.resize(run.runs);
    summary.counts.resize(run.runs);
  }
  for (const auto& [id, total] : window.kernel_totals()) {
    const std::string name = valid_utf8(window.trace->names[id]);
    auto summary = std::ranges::lower_bound(run.kernels, name, {}, &KernelSummary::name);
    if (summary == run.kernels.end() || summary->name != name) {
      const std::vector<double> zeros(run.runs);
      summary = run.kernels.insert(summary, {name, zeros, zeros, total.shape});
    }
    summary->times.back() += static_cast<double>(total.time.count());
    summary->counts.back() += static_cast<double>(total.count);
  }
}

}  // namespace

void add_sample(Run& run, const Slice& window, std::span<const Scope> scopes,
                const TracedScopes& traced) {
  ++run.runs;
  std::set<Scope> distinct(scopes.begin(), scopes.end());
  distinct.insert(Scope{});
  for (const Scope& scope : distinct) {
    if (scope.kind != Scope::Kind::benchmark) {
      add_scope(run, window, scope);
    }
  }
  for (const Series& one : sample_counters(window, distinct, traced)) {
    const auto value = one.samples.empty() ? std::nullopt : std::optional(one.samples.front());
    Series& series = add_value(run, one.metric, one.scope, value, one.missing);
    series.extrapolated = one.extrapolated;
    series.remark = one.remark;
  }
  add_benchmarks(run, *window.trace);
  for (Series& series : run.series) {
    if (std::ssize(series.samples) != run.runs) {
      series.samples.clear();
      series.missing = series.missing.empty() ? "some runs did not record it" : series.missing;
    }
  }
  add_kernels(run, window);
}

void add_window(Run& run, const Slice& window, std::span<const Scope> scopes) {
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
  run.loader = summarise_loader(window);
}

}  // namespace perfgate
