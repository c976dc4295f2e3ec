#include "framework/gate/baseline_changes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "framework/base/text.hpp"
#include "framework/gate/judge.hpp"
#include "framework/kernels/kernel_names.hpp"
#include "framework/metrics/metric.hpp"

namespace perfgate {
namespace {

bool within_noise(const Check& check) {
  if (!check.change) {
    return false;
  }
  const std::optional<Bounds>& interval = check.change->interval;
  return interval ? interval->low <= 0 && interval->high >= 0 : check.change->estimate == 0;
}

std::set<Scope> measured_scopes(const Run& run) {
  std::set<Scope> scopes;
  for (const Series& series : run.series) {
    if (!series.samples.empty()) {
      scopes.insert(series.scope);
    }
  }
  return scopes;
}

/// Those of kernels that still run; the kernel diff lists the others.
std::vector<std::string> lost_counters(const Run& baseline, const Run& current) {
  std::set<std::string_view> uncounted;
  for (const KernelSummary& kernel : current.kernels) {
    if (kernel.counters.empty()) {
      uncounted.insert(kernel.name);
    }
  }
  std::vector<std::string> names;
  for (const KernelSummary& kernel : baseline.kernels) {
    if (!kernel.counters.empty() && uncounted.contains(kernel.name)) {
      names.push_back(bare_name(kernel.name));
    }
  }
  return names;
}

}  // namespace

WorkloadReport describe_changes(const Run* baseline, const Run& current) {
  std::vector<Budget> figures;
  for (const Series& series : current.series) {
    // The measurements may come from a later perfgate, with metrics that this one lacks.
    const Scope::Kind kind = series.scope.kind;
    const std::optional<Metric> metric = metric_in(kind, series.metric);
    const bool is_main = metric && metric->default_budget &&
                         (kind == Scope::Kind::whole || kind == Scope::Kind::benchmark);
    if (metric && !series.samples.empty() && (baseline != nullptr || is_main)) {
      figures.push_back({.metric = series.metric, .scope = series.scope, .gate = false});
    }
  }
  WorkloadReport report = judge(figures, baseline, current, Policy{});
  std::erase_if(report.checks, within_noise);
  return report;
}

std::vector<std::string> describe_departures(const Run& baseline, const Run& current) {
  const std::set<Scope> kept = measured_scopes(current);
  std::vector<std::string> benchmarks;
  std::vector<std::string> scopes;
  for (const Scope& scope : measured_scopes(baseline)) {
    if (!kept.contains(scope) && scope.kind == Scope::Kind::benchmark) {
      benchmarks.push_back(scope.pattern);
    } else if (!kept.contains(scope) && scope.kind != Scope::Kind::whole) {
      scopes.push_back(to_string(scope));
    }
  }
  std::vector<std::string> figures;
  for (const Series& series : baseline.series) {
    const bool is_whole = series.scope.kind == Scope::Kind::whole;
    if (!series.samples.empty() && (is_whole || kept.contains(series.scope)) &&
        !has_samples(current, series.metric, series.scope)) {
      figures.push_back(series.metric + (is_whole ? "" : " of " + to_string(series.scope)));
    }
  }
  std::vector<std::string> sentences;
  const auto tell = [&](std::string_view lead, const char* noun,
                        const std::vector<std::string>& names) {
    if (!names.empty()) {
      sentences.push_back(fmt::format("The baseline loses {}{}: {}.", lead,
                                      counted(names.size(), noun), fmt::join(names, ", ")));
    }
  };
  tell("", "benchmark", benchmarks);
  tell("", "scope", scopes);
  tell("", "figure", figures);
  tell("the counters of ", "kernel", lost_counters(baseline, current));
  return sentences;
}

}  // namespace perfgate
