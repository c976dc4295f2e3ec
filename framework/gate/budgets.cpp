#include "framework/gate/budgets.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "framework/base/text.hpp"
#include "framework/compare/kernel_pairs.hpp"
#include "framework/compare/renamed_kernels.hpp"
#include "framework/gate/default_budgets.hpp"
#include "framework/kernels/kernel_names.hpp"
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

/// The names of either side that a range or module glob with `each` matches.
std::set<Scope> ranges_under(const Budget& budget, const Diff& diff) {
  std::set<Scope> scopes;
  for (const Pair& range : diff.pairs(subject_of(budget.scope).kind)) {
    const Record& record = range.current != nullptr ? *range.current : *range.baseline;
    if (record.facts.contains(k_one_range) &&
        glob_match(budget.scope.pattern, record.fact(k_one_range))) {
      scopes.insert(*scope_of(range.subject()));
    }
  }
  return scopes;
}

/// Kernels that came or went have no counterpart, so then the glob's sum is checked too.
std::vector<AppliedBudget> kernels_under(const Budget& budget, const Diff& diff) {
  std::vector<AppliedBudget> each;
  std::map<std::string, int> uses;
  bool are_the_same = lost_launches(budget.scope, diff) == 0;
  for (const Pair& kernel : diff.kernels()) {
    if (!kernel_matches(budget.scope.pattern, kernel.name())) {
      continue;
    }
    Budget own = budget;
    own.scope.pattern = readable_name(kernel.name());
    if (diff.baseline != nullptr && !kernel.on_both_sides()) {
      are_the_same = false;
      own.max_increase = own.max_decrease = std::nullopt;
    }
    if (kernel.current != nullptr || own.min) {
      ++uses[own.scope.pattern];
      each.push_back({.budget = own, .kernel = &kernel});
    }
  }
  for (AppliedBudget& one : each) {
    std::string& name = one.budget.scope.pattern;
    name = uses[name] > 1 ? demangle(one.kernel->name()) : name;
  }
  if (!are_the_same && budget.needs_baseline()) {
    Budget& sum = each.emplace_back(AppliedBudget{budget}).budget;
    sum.max = sum.min = std::nullopt;
  }
  return each;
}

std::vector<AppliedBudget> expand(const Budget& budget, const Diff& diff) {
  const Scope::Kind kind = budget.scope.kind;
  std::vector<AppliedBudget> each;
  if (kind == Scope::Kind::kernel && budget.each &&
      has_samples(diff.current, budget.metric, budget.scope)) {
    each = kernels_under(budget, diff);
  } else if (kind == Scope::Kind::benchmark || (kind == Scope::Kind::range && budget.each) ||
             (kind == Scope::Kind::module && budget.each &&
              has_samples(diff.current, budget.metric, budget.scope))) {
    for (const Scope& scope : (budget.each ? ranges_under : benchmarks_under)(budget, diff)) {
      each.emplace_back(AppliedBudget{budget}).budget.scope = scope;
    }
  }
  return each.empty() ? std::vector{AppliedBudget{budget}} : each;
}

/// Raises each allowance that comes to less than the budget's `min_change`.
void allow_min_change(AppliedBudget& applied, const Measurement& baseline) {
  Budget& budget = applied.budget;
  double before = typical_of(baseline, budget.metric, budget.scope);
  if (applied.kernel != nullptr) {
    const auto [time, count] = typical_work(applied.kernel->baseline);
    before = budget.metric == "kernel_count" ? count : time;
  }
  for (std::optional<Allowance>* limit : {&budget.max_increase, &budget.max_decrease}) {
    if (*limit && (*limit)->room_from(before) < budget.min_change) {
      *limit = {.amount = budget.min_change, .relative = false};
    }
  }
}

/// Whether `budget` needs a twin on busy time.
bool misses_graphs(const Budget& budget, std::span<const Budget> all, const Diff& diff) {
  // Kernels inside such graphs could get slower unseen, but busy time includes them.
  const auto covers_busy_time = [&](const Budget& other) {
    return other.metric == "gpu_busy_time" && other.scope == budget.scope &&
           (other.gate || !budget.gate) && (other.max_increase || !budget.max_increase);
  };
  return budget.metric == "kernel_time" && hides_kernels(diff, budget.scope) &&
         std::ranges::none_of(all, covers_busy_time);
}

int limits_of(const Budget& budget) {
  return int{budget.max.has_value()} + int{budget.min.has_value()} +
         int{budget.max_increase.has_value()} + int{budget.max_decrease.has_value()};
}

}  // namespace

std::vector<AppliedBudget> apply_budgets(std::span<const Budget> written, const Diff& diff) {
  std::vector<Budget> budgets(written.begin(), written.end());
  if (written.empty() || (diff.baseline != nullptr && leaves_defaults_on(written))) {
    std::ranges::copy_if(
        default_budgets(diff.baseline, diff.current), std::back_inserter(budgets),
        [&](const Budget& one) { return diff.has_like_steps || one.metric != "step_time"; });
  }
  std::vector<AppliedBudget> applied;
  for (const Budget& budget : budgets) {
    std::vector<AppliedBudget> siblings = expand(budget, diff);
    if (misses_graphs(budget, budgets, diff)) {
      Budget twin = budget;
      twin.metric = "gpu_busy_time";
      std::ranges::move(expand(twin, diff), std::back_inserter(siblings));
    }
    for (AppliedBudget& sibling : siblings) {
      // Without a limit it only reports, and cannot make a gate count as checked.
      sibling.budget.gate &= limits_of(sibling.budget) > 0;
      sibling.siblings = static_cast<int>(siblings.size());
      if (budget.min_change > 0 && diff.baseline != nullptr) {
        allow_min_change(sibling, *diff.baseline);
      }
    }
    std::ranges::move(siblings, std::back_inserter(applied));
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
