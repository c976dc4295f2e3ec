#include "framework/gate/baseline_changes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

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

/// The figures that have samples, by scope.
std::map<Scope, std::vector<std::string>> measured_in(const Measurement& measurement) {
  std::map<Scope, std::vector<std::string>> metrics;
  for (const Record& record : measurement.records) {
    const std::optional<Scope> scope = scope_of(record.subject);
    for (const auto& [metric, series] : record.figures) {
      if (scope && !series.samples.empty()) {
        metrics[*scope].push_back(metric);
      }
    }
  }
  return metrics;
}

/// Those of kernels that still run; the kernel diff lists the others.
std::vector<std::string> lost_counters(const Measurement& baseline, const Measurement& current) {
  const auto has_counters = [](const Record& kernel) {
    return std::ranges::any_of(kernel.figures,
                               [](const auto& one) { return one.second.from_counter_runs; });
  };
  std::vector<std::string> names;
  for (const Record& kernel : baseline.all(subjects::k_kernel)) {
    const Record* now = current.find(kernel.subject);
    if (has_counters(kernel) && now != nullptr && !has_counters(*now)) {
      names.push_back(bare_name(kernel.subject.name));
    }
  }
  return names;
}

}  // namespace

WorkloadReport describe_changes(const Measurement* baseline, const Measurement& current) {
  std::vector<Budget> figures;
  for (const auto& [scope, names] : measured_in(current)) {
    for (const std::string& name : names) {
      // The measurements may come from a later perfgate, with metrics that this one lacks.
      const std::optional<Metric> metric = metric_in(scope.kind, name);
      const bool is_main =
          metric && metric->default_budget &&
          (scope.kind == Scope::Kind::whole || scope.kind == Scope::Kind::benchmark);
      if (metric && (baseline != nullptr || is_main)) {
        figures.push_back({.metric = name, .scope = scope, .gate = false});
      }
    }
  }
  WorkloadReport report = judge(figures, {baseline, current}, Policy{});
  std::erase_if(report.checks, within_noise);
  return report;
}

std::vector<BudgetedFigure> budgeted_figures(std::span<const Check> checks) {
  std::vector<BudgetedFigure> figures;
  for (const Check& check : checks) {
    if (check.current) {
      figures.push_back({check.budget.metric, to_string(check.budget.scope),
                         format_value(*check.current, check.unit)});
    }
  }
  return figures;
}

std::vector<std::string> describe_departures(const Measurement& baseline,
                                             const Measurement& current) {
  const auto kept = measured_in(current);
  std::vector<std::string> benchmarks;
  std::vector<std::string> scopes;
  std::vector<std::string> figures;
  for (const auto& [scope, metrics] : measured_in(baseline)) {
    const bool is_whole = scope.kind == Scope::Kind::whole;
    if (!kept.contains(scope) && scope.kind == Scope::Kind::benchmark) {
      benchmarks.push_back(scope.pattern);
    } else if (!kept.contains(scope) && !is_whole) {
      scopes.push_back(to_string(scope));
    } else {
      for (const std::string& metric : metrics) {
        if (!has_samples(current, metric, scope)) {
          figures.push_back(metric + (is_whole ? "" : " of " + to_string(scope)));
        }
      }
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
