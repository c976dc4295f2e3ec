#include "framework/gate/budgets.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "framework/base/text.hpp"
#include "framework/gate/default_budgets.hpp"
#include "framework/metrics/metric.hpp"

namespace perfgate {
namespace {

/// The benchmarks of either side that `budget` is checked on. One that skips itself is left out if
/// it has no figure to lose and the baseline says that this is usual, or if no other matches.
std::set<Scope> benchmarks_under(const Budget& budget, const Run* baseline, const Run& current) {
  const std::string& glob = budget.scope.pattern;
  std::set<Scope> scopes;
  std::set<Scope> skipped;
  for (const Run* run : {baseline != nullptr ? baseline : &current, &current}) {
    for (const Series& series : benchmark_series(*run, glob.substr(0, glob.find_first_of("*?")))) {
      if (glob_match(glob, series.scope.pattern)) {
        (series.was_skipped() ? skipped : scopes).insert(series.scope);
      }
    }
  }
  if (baseline == nullptr && !scopes.empty() && (budget.max || budget.min)) {
    scopes.merge(skipped);
  }
  return scopes;
}

std::vector<Budget> expand(const Budget& budget, std::span<const Budget> all, const Run* baseline,
                           const Run& current) {
  std::vector<Budget> budgets;
  if (budget.scope.kind == Scope::Kind::benchmark) {
    for (const Scope& scope : benchmarks_under(budget, baseline, current)) {
      budgets.emplace_back(budget).scope = scope;
    }
  }
  if (budgets.empty()) {
    budgets.push_back(budget);
  }
  // Kernels inside such graphs could get slower unseen, but busy time includes them.
  const auto covers_busy_time = [&](const Budget& other) {
    return other.metric == "gpu_busy_time" && other.scope == budget.scope &&
           (other.gate || !budget.gate) && (other.max_increase || !budget.max_increase);
  };
  if (budget.metric == "kernel_time" && hides_kernels(baseline, current, budget.scope) &&
      std::ranges::none_of(all, covers_busy_time)) {
    budgets.emplace_back(budget).metric = "gpu_busy_time";
  }
  return budgets;
}

int limits_of(const Budget& budget) {
  return int{budget.max.has_value()} + int{budget.min.has_value()} +
         int{budget.max_increase.has_value()} + int{budget.max_decrease.has_value()};
}

}  // namespace

std::vector<AppliedBudget> apply_budgets(std::span<const Budget> written, const Run* baseline,
                                         const Run& current) {
  std::vector<Budget> budgets(written.begin(), written.end());
  if (written.empty() || (baseline != nullptr && leaves_defaults_on(written))) {
    std::ranges::move(default_budgets(baseline, current), std::back_inserter(budgets));
  }
  std::vector<AppliedBudget> applied;
  for (const Budget& budget : budgets) {
    std::vector<Budget> siblings = expand(budget, budgets, baseline, current);
    for (Budget& sibling : siblings) {
      // Without a limit it only reports, and cannot make a gate count as checked.
      sibling.gate = sibling.gate && limits_of(sibling) > 0;
      applied.push_back({std::move(sibling), static_cast<int>(siblings.size())});
    }
  }
  return applied;
}

int count_limits(std::span<const Budget> written) {
  int limits = 0;
  if (leaves_defaults_on(written)) {
    for (const Metric& metric : all_metrics()) {
      limits += metric.default_budget ? 1 : 0;
    }
  }
  for (const Budget& budget : written) {
    limits += budget.gate ? limits_of(budget) : 0;
  }
  return std::max(limits, 1);
}

bool hides_kernels(const Run* baseline, const Run& current, const Scope& scope) {
  const auto has_graphs = [&](const Run* run) {
    return run != nullptr && has_samples(*run, "whole_graph_time", scope) &&
           std::ranges::max(find_series(*run, "whole_graph_time", scope)->samples) > 0;
  };
  return has_graphs(baseline) || has_graphs(&current);
}

}  // namespace perfgate
