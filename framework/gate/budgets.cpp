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
std::set<Scope> benchmarks_under(const Budget& budget, const Diff& diff) {
  const std::string& glob = budget.scope.pattern;
  std::set<Scope> scopes;
  std::set<Scope> skipped;
  for (const Measurement* side :
       {diff.baseline != nullptr ? diff.baseline : &diff.current, &diff.current}) {
    for (const Record& record :
         side->all(subjects::k_benchmark, glob.substr(0, glob.find_first_of("*?")))) {
      const Series* time = record.find("real_time");
      if (glob_match(glob, record.subject.name)) {
        const bool only_skipped =
            record.figures.size() == 1 && time != nullptr && time->was_skipped();
        (only_skipped ? skipped : scopes).insert(*scope_of(record.subject));
      }
    }
  }
  if (diff.baseline == nullptr && !scopes.empty() && (budget.max || budget.min)) {
    scopes.merge(skipped);
  }
  return scopes;
}

std::vector<Budget> expand(const Budget& budget, std::span<const Budget> all, const Diff& diff) {
  std::vector<Budget> budgets;
  if (budget.scope.kind == Scope::Kind::benchmark) {
    for (const Scope& scope : benchmarks_under(budget, diff)) {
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
  if (budget.metric == "kernel_time" && hides_kernels(diff, budget.scope) &&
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

std::vector<AppliedBudget> apply_budgets(std::span<const Budget> written, const Diff& diff) {
  std::vector<Budget> budgets(written.begin(), written.end());
  if (written.empty() || (diff.baseline != nullptr && leaves_defaults_on(written))) {
    std::ranges::move(default_budgets(diff.baseline, diff.current), std::back_inserter(budgets));
  }
  std::vector<AppliedBudget> applied;
  for (const Budget& budget : budgets) {
    std::vector<Budget> siblings = expand(budget, budgets, diff);
    for (Budget& sibling : siblings) {
      // Without a limit it only reports, and cannot make a gate count as checked.
      sibling.gate = sibling.gate && limits_of(sibling) > 0;
      applied.push_back({std::move(sibling), static_cast<int>(siblings.size())});
    }
  }
  const auto fitness = [](const AppliedBudget& one) {
    return std::pair(one.budget.gate,
                     one.budget.metric == "kernel_time" && one.budget.scope == Scope{});
  };
  if (!applied.empty()) {
    std::ranges::max_element(applied, {}, fitness)->answers_for_workload = true;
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

bool hides_kernels(const Diff& diff, const Scope& scope) {
  const auto has_graphs = [&](const Measurement* side) {
    return side != nullptr && has_samples(*side, "whole_graph_time", scope) &&
           std::ranges::max(samples_of(*side, "whole_graph_time", scope)) > 0;
  };
  return has_graphs(diff.baseline) || has_graphs(&diff.current);
}

}  // namespace perfgate
