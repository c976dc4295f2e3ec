#include "framework/gate/verdict.hpp"

#include <algorithm>

#include "framework/gate/case_kernels.hpp"
#include "framework/gate/change_limits.hpp"
#include "framework/gate/counter_checks.hpp"
#include "framework/gate/false_changes.hpp"
#include "framework/gate/host_speed.hpp"
#include "framework/gate/implausible_gain.hpp"
#include "framework/gate/kernel_scopes.hpp"
#include "framework/gate/limits.hpp"
#include "framework/gate/missing_figures.hpp"
#include "framework/gate/other_machine.hpp"
#include "framework/gate/schedule.hpp"
#include "framework/stats/outliers.hpp"

namespace perfgate {
namespace {

std::optional<Series> series_of(const Budget& budget, const Measurement& side) {
  const Series* series = find_series(side, budget.metric, budget.scope);
  return series != nullptr ? std::optional(*series) : std::nullopt;
}

/// A check with its samples and their typical values. They are of light runs if those are `wanted`
/// and serve both sides.
Check unjudged(const Budget& budget, const Sides& sides, RunKind wanted) {
  const Series current = sides.current.value_or(Series{});
  const bool light =
      wanted == RunKind::light && current.light && (!sides.baseline || sides.baseline->light);
  Check check{.budget = budget,
              .unit = metric_of(budget).unit,
              .current_samples = light ? *current.light : current.samples,
              .kind = light ? RunKind::light : RunKind::traced};
  check.kind = current.from_counter_runs ? RunKind::counters : check.kind;
  check.kind = budget.scope.kind == Scope::Kind::module ? RunKind::origins : check.kind;
  if (sides.baseline) {
    check.baseline_samples = light ? *sides.baseline->light : sides.baseline->samples;
  }
  const auto typical = [](const std::vector<double>& samples) {
    return samples.empty() ? std::nullopt : std::optional(stats::typical(samples));
  };
  check.baseline = typical(check.baseline_samples);
  check.current = typical(check.current_samples);
  return check;
}

Ruling rule_on_fixed_limits(const Check& check, const Policy& policy) {
  const Budget& budget = check.budget;
  const auto rule = [&](std::optional<double> limit, Side side) {
    return limit
               ? rule_on_value(check.current_samples, *limit, side, metric_of(budget).noise, policy)
               : Ruling{};
  };
  return worse(rule(budget.max, Side::ceiling), rule(budget.min, Side::floor));
}

/// An estimate within its limit says too little if time ran out before the fewest runs were in.
Ruling rule_on_haste(const Ruling& ruling, const Check& check, const Measurement& current) {
  const int fewest = limits_for(check.kind, {.min = current.cut_short_of.value_or(0)}).min;
  return ruling.verdict == Verdict::inconclusive && std::ssize(check.current_samples) < fewest
             ? Ruling{Verdict::inconclusive, "--max-time ran out before 'runs.min' runs", false,
                      Undecided::unmeasured}
             : Ruling{};
}

/// One budget of one gate.
struct Hearing {
  const AppliedBudget& applied;
  const Diff& diff;
  Policy policy;
  const std::optional<std::string>& lost;

  /// Also gives `check` the figures and note of the comparison that was ruled on.
  Ruling compare(Check& check, const Series& baseline) const {
    const Budget& budget = applied.budget;
    const Drift drift =
        drift_of(budget.metric, budget.scope, baseline, *diff.baseline, diff.separation);
    const auto [comparison, note, ruling] = rule_on_change(check, policy, drift, diff);
    check.baseline = comparison.baseline();
    check.current = comparison.current();
    check.change = comparison.change();
    check.note = note;
    return worse(by_yardstick(without_false_change(ruling, check, diff, policy, drift), check,
                              comparison, drift, diff),
                 rule_on_uncounted(check, diff));
  }

  /// The same with the host's speed taken out. `check` keeps its samples as they were measured.
  Ruling compare(Check& check, const Series& baseline, const AtOneSpeed& steadied) const {
    const auto compare_as = [&](Check& one, const BothSamples& samples) {
      one.baseline_samples = samples[0];
      one.current_samples = samples[1];
      return compare(one, baseline);
    };
    const BothSamples measured{check.baseline_samples, check.current_samples};
    Ruling ruling = compare_as(check, steadied.likely);
    for (Check other = check; const BothSamples& extreme : steadied.extremes) {
      ruling = unless_contradicted(ruling, compare_as(other, extreme));
    }
    check.baseline_samples = measured[0];
    check.current_samples = measured[1];
    return ruling;
  }

  /// Where the main branch has broken `max` or `min`, a change need only stay where that is.
  Ruling rule_on_inherited_breach(Check check, const Series& level) const {
    // A fixed limit makes no allowance for another machine.
    constexpr double most_drift = 0.03;
    Budget& budget = check.budget;
    const Drift drift =
        drift_of(budget.metric, budget.scope, level, *diff.baseline, diff.separation);
    const double slack = 2 * std::min(drift.sigma, most_drift) * drift.exposed;
    const auto [low, high] = std::ranges::minmax(check.baseline_samples);
    budget.max = budget.max && high > *budget.max ? high + slack : budget.max;
    budget.min = budget.min && low < *budget.min ? low - slack : budget.min;
    Ruling ruling = rule_on_fixed_limits(check, policy);
    ruling.note =
        joined("the main branch is beyond this limit, so its level stands in", ruling.note);
    return ruling;
  }

  Ruling rule_on(Check& check, const Sides& sides,
                 const std::optional<AtOneSpeed>& steadied) const {
    const std::optional<Series>& current = sides.current;
    const bool is_awaited = current && current->missing.empty() &&
                            (check.kind == RunKind::counters || check.kind == RunKind::origins);
    if (!current || (current->samples.empty() && !is_awaited)) {
      return rule_on_unmeasured(applied, diff, policy);
    }
    if (!check.current || (sides.baseline && !check.baseline)) {
      return {Verdict::inconclusive, "there is no run of its kind yet", true,
              Undecided::unmeasured};
    }
    const Ruling change = steadied         ? compare(check, *sides.baseline, *steadied)
                          : check.baseline ? compare(check, *sides.baseline)
                                           : rule_on_uncompared(applied.budget, diff, policy);
    const GainEvidence evidence{change.verdict == Verdict::improved, sides.has_successors, lost,
                                applied.answers_for_workload};
    const bool is_inherited = check.baseline && sides.baseline->was_over_budget;
    const Ruling limits =
        worse(change, is_inherited ? rule_on_inherited_breach(check, *sides.baseline)
                                   : rule_on_fixed_limits(check, policy));
    return worse(worse(limits, rule_on_haste(limits, check, diff.current)),
                 policy.accepted ? Ruling{} : rule_on_gain(check, evidence, diff));
  }

  Hearing for_runs_of(RunKind kind) const {
    Hearing hearing = *this;
    const auto spared = diff.current.spared_looks.find(kind);
    hearing.policy.spared_looks = spared != diff.current.spared_looks.end() ? spared->second : 0;
    return hearing;
  }

  Check judge(const Sides& sides) const {
    const std::optional<AtOneSpeed> steadied =
        sides.baseline ? at_one_speed(applied.budget, diff) : std::nullopt;
    Check check = unjudged(applied.budget, sides, steadied ? RunKind::traced : RunKind::light);
    const Ruling ruling = for_runs_of(check.kind).rule_on(check, sides, steadied);
    check.verdict = ruling.verdict;
    check.undecided = ruling.undecided;
    check.wants_runs = ruling.wants_runs;
    check.deciding_runs = ruling.deciding_runs;
    check.deciding_limit = ruling.deciding_limit;
    check.budget.gate &= !ruling.waived;
    check.note = joined(sides.note, ruling.note.empty() ? check.note : ruling.note);
    check.note = joined(steadied ? steadied->note : "", check.note);
    if (check.change && check.verdict >= Verdict::over_budget) {
      check.note = joined(largest_mover(check, diff), check.note);
      check.note = joined(describe_main_kernel(check.budget.scope, diff), check.note);
    }
    check.note = joined(check.note, check.current ? sides.current->remark : "");
    return check;
  }

  /// With the scope's successors, unless they would make up for a broken floor.
  Check judge_sum(const Sides& sum) const {
    const Check plain = judge(sum);
    const std::optional<Sides> sides = with_successors(applied.budget, sum, diff);
    const Check widened = sides ? judge(*sides) : plain;
    return plain.verdict >= Verdict::over_budget && plain.verdict > widened.verdict ? plain
                                                                                    : widened;
  }
};

}  // namespace

Check check_budget(const AppliedBudget& applied, const Diff& diff, const Policy& policy,
                   const std::optional<std::string>& lost) {
  const Budget& budget = applied.budget;
  Hearing hearing{applied, diff, policy, lost};
  hearing.policy.limits *= applied.siblings;
  if (applied.kernel != nullptr) {
    const bool compares = applied.kernel->on_both_sides() && can_be_compared({budget.metric}, diff);
    return hearing.judge(sides_of({applied.kernel, 1}, budget, diff, compares));
  }
  const Sides sum{can_be_compared(budget, diff) ? series_of(budget, *diff.baseline) : std::nullopt,
                  series_of(budget, diff.current)};
  const NamedKernels named = named_kernels(budget, sum, diff);
  hearing.policy.limits *= std::max(1, static_cast<int>(named.parts.size()));

  std::vector<Check> checks;
  checks.reserve(named.parts.size() + 1);
  for (const Sides& part : named.parts) {
    checks.push_back(hearing.judge(part));
  }
  if (checks.empty() || !named.are_complete) {
    checks.push_back(hearing.judge_sum(sum));
  }
  return std::ranges::max(checks, {}, [](const Check& check) {
    return std::tuple(check.verdict, check.undecided, check.wants_runs, check.current);
  });
}

}  // namespace perfgate
