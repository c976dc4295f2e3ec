#include "framework/gate/compare.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/base/text.hpp"
#include "framework/gate/limits.hpp"
#include "framework/stats/modes.hpp"
#include "framework/stats/outliers.hpp"

namespace perfgate {
namespace {

/// Two modes make the mean uncertain, but if each of them moved, so did the mean.
Ruling rule_on_change(const ChangeLimit& limit, const Check& check, const Comparison& comparison) {
  Ruling ruling = limit.rule_on(comparison, static_cast<int>(check.current_samples.size()));
  const auto before = ruling.verdict == Verdict::inconclusive
                          ? stats::split_modes(check.baseline_samples)
                          : std::nullopt;
  const auto after = before ? stats::split_modes(check.current_samples) : std::nullopt;
  if (!after) {
    return ruling;
  }
  const auto moved = [&](std::size_t mode) {
    return limit.is_broken_by(
        {before->at(mode), after->at(mode), Noise::device, comparison.change().relative});
  };
  if (moved(0) && moved(1)) {
    return {Verdict::regressed, "the runs fall into two modes, and each is beyond the limit"};
  }
  ruling.note = "the runs fall into two modes; " + ruling.note;
  return ruling;
}

std::vector<Ruling> rule_on_changes(const Check& check, const Comparison& comparison,
                                    const Policy& policy, const Drift& drift) {
  const Budget& budget = check.budget;
  const auto limit = [&](const Allowance& allowance, Side side) {
    return ChangeLimit{allowance, side, check.unit, drift, policy};
  };
  std::vector<Ruling> rulings;
  if (budget.max_increase) {
    rulings.push_back(
        rule_on_change(limit(*budget.max_increase, Side::ceiling), check, comparison));
    if (!budget.max_decrease && limit(*budget.max_increase, Side::floor).is_broken_by(comparison)) {
      rulings.push_back({Verdict::improved});
    }
  }
  if (budget.max_decrease) {
    rulings.push_back(rule_on_change(limit(*budget.max_decrease, Side::floor), check, comparison));
    // A counter with only a floor is a rate or the like, of which more is better.
    if (!budget.max_increase && (check.unit == Unit::number || check.kind == RunKind::counters) &&
        limit(*budget.max_decrease, Side::ceiling).is_broken_by(comparison)) {
      rulings.push_back({Verdict::improved});
    }
  }
  return rulings;
}

void take_samples(Check& check, const Series* baseline, const Series& current) {
  const bool light = current.light && (baseline == nullptr || baseline->light);
  check.kind = light ? RunKind::light : RunKind::traced;
  check.kind = current.from_counter_runs ? RunKind::counters : check.kind;
  check.current_samples = light ? *current.light : current.samples;
  if (baseline != nullptr) {
    check.baseline_samples = light ? *baseline->light : baseline->samples;
  }
}

void take_worst(Check& check, const std::vector<Ruling>& rulings) {
  const auto badness = [](const Ruling& ruling) {
    return std::pair(ruling.verdict, ruling.undecided.has_value());
  };
  const Ruling worst = rulings.empty() ? Ruling{} : std::ranges::max(rulings, {}, badness);
  check.undecided = worst.undecided;
  check.verdict = worst.verdict;
  check.note = worst.note.empty() ? check.note : worst.note;
  check.deciding_runs = worst.deciding_runs;
  check.deciding_limit = worst.deciding_limit;
  // Without a baseline, a fixed limit still has to be decided.
  check.wants_runs = worst.verdict <= Verdict::no_baseline
                         ? std::ranges::any_of(rulings, &Ruling::wants_runs)
                         : worst.wants_runs;
}

/// A change is shown in the terms of its limit, and otherwise as is natural for its unit.
bool shown_as_relative(const Budget& budget, Unit unit) {
  const std::optional<Allowance>& allowance =
      budget.max_increase ? budget.max_increase : budget.max_decrease;
  return allowance ? allowance->relative : unit != Unit::fraction;
}

/// The furthest that the baseline's runs went towards each limit on a change.
std::vector<std::pair<double, Side>> usual_extremes(const Check& check) {
  std::vector<std::pair<double, Side>> extremes;
  if (check.budget.max_increase) {
    extremes.emplace_back(std::ranges::max(check.baseline_samples), Side::ceiling);
  }
  if (check.budget.max_decrease) {
    extremes.emplace_back(std::ranges::min(check.baseline_samples), Side::floor);
  }
  return extremes;
}

/// Gives `check` the figures of its two sides, and rules on the change between them.
std::vector<Ruling> compare_sides(Check& check, Noise noise, const Policy& policy,
                                  const Drift& drift) {
  const bool relative = shown_as_relative(check.budget, check.unit);
  const auto rule_by = [&](const Comparison& comparison, std::string note) {
    check.baseline = comparison.baseline();
    check.current = comparison.current();
    check.change = comparison.change();
    check.note = std::move(note);
    return rule_on_changes(check, comparison, policy, drift);
  };
  const std::vector<double>& before = check.baseline_samples;
  const std::vector<double>& after = check.current_samples;
  const Comparison plain(before, after, noise, relative);
  std::vector<Ruling> rulings =
      rule_by(plain, plain.outliers() > 0 ? "without " + counted(plain.outliers(), "outlier") : "");
  if (noise == Noise::exact ||
      std::ranges::count(rulings, Verdict::regressed, &Ruling::verdict) > 0) {
    return rulings;
  }
  for (const auto& [usual, side] : usual_extremes(check)) {
    if (const std::size_t far = count_recurring(after, usual, side);
        far > 0 && plain.outliers() > 0) {
      const std::string note =
          fmt::format("{} of {} runs were far beyond any of the baseline's", far, after.size());
      rulings = rule_by({before, after, noise, relative, Outliers::kept}, note);
      for (Ruling& ruling : rulings) {
        ruling.note = ruling.note.empty() ? "" : note + "; " + ruling.note;
      }
      return rulings;
    }
    if (has_extreme(after, usual, side)) {
      rulings.push_back({.wants_runs = true});
    }
  }
  // Only once all runs are in, since they are what shows a change in the modes' shares.
  if (policy.last_look && std::ranges::any_of(rulings, [](const Ruling& ruling) {
        return ruling.undecided.has_value();
      })) {
    if (const auto levelled = stats::level_modes(before, after)) {
      return rule_by({levelled->before, levelled->after, noise, relative},
                     "both sides have the same two modes; these figures are of the lower");
    }
  }
  return rulings;
}

}  // namespace

Check compare(const Budget& budget, const Series* baseline, const Series* current,
              const Policy& policy, const Drift& drift) {
  const Metric metric = metric_in(budget.scope.kind, budget.metric).value();
  Check check{.budget = budget, .unit = metric.unit, .verdict = Verdict::invalid};
  baseline = baseline != nullptr && !baseline->samples.empty() ? baseline : nullptr;
  take_samples(check, baseline, current != nullptr ? *current : Series{});
  if (!check.baseline_samples.empty()) {
    check.baseline = stats::typical(check.baseline_samples);
  }
  const bool is_awaited =
      current != nullptr && current->from_counter_runs && current->missing.empty();
  if (current == nullptr || (current->samples.empty() && !is_awaited)) {
    check.note =
        current != nullptr ? current->missing : "this workload's source does not record it";
    return check;
  }
  if (check.current_samples.empty() || (baseline != nullptr && !check.baseline)) {
    take_worst(check, {{Verdict::inconclusive, "there is no run of its kind yet", true,
                        Undecided::unmeasured}});
    return check;
  }
  check.current = stats::typical(check.current_samples);

  std::vector<Ruling> rulings;
  if (check.baseline) {
    rulings = compare_sides(check, metric.noise, policy, drift);
  } else if (budget.needs_baseline()) {
    rulings.push_back({Verdict::no_baseline});
  }
  for (const auto& [limit, side] :
       {std::pair(budget.max, Side::ceiling), {budget.min, Side::floor}}) {
    if (limit) {
      rulings.push_back(rule_on_value(check.current_samples, *limit, side, metric.noise, policy));
    }
  }
  take_worst(check, rulings);
  check.note += (check.note.empty() || current->remark.empty() ? "" : "; ") + current->remark;
  return check;
}

Check on_fixed_limits(const Check& check, const Policy& policy) {
  Budget fixed = check.budget;
  fixed.max_increase.reset();
  fixed.max_decrease.reset();
  const Series samples{.samples = check.current_samples};
  return compare(fixed, nullptr, &samples, policy);
}

void put_first(std::string& note, const std::string& phrase) {
  note = phrase + (note.empty() || phrase.empty() ? "" : "; ") + note;
}

}  // namespace perfgate
