#include "framework/gate/change_limits.hpp"

#include <fmt/format.h>

#include "framework/base/text.hpp"
#include "framework/gate/limits.hpp"
#include "framework/stats/modes.hpp"

namespace perfgate {
namespace {

/// Two modes make the mean uncertain, but if each of them moved, so did the mean.
Ruling rule_on_limit(const ChangeLimit& limit, const Check& check, const Comparison& comparison) {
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

Ruling rule_on_limits(const Check& check, const Comparison& comparison, const Policy& policy,
                      const Drift& drift) {
  const std::optional<Allowance>& rise = check.budget.max_increase;
  const std::optional<Allowance>& fall = check.budget.max_decrease;
  const auto limit = [&](const Allowance& allowance, Side side) {
    return ChangeLimit{allowance, side, check.unit, drift, policy};
  };
  const Ruling on_rise =
      rise ? rule_on_limit(limit(*rise, Side::ceiling), check, comparison) : Ruling{};
  const Ruling on_fall =
      fall ? rule_on_limit(limit(*fall, Side::floor), check, comparison) : Ruling{};
  // A counter with only a floor is a rate or the like, of which more is better.
  const bool is_rate = check.unit == Unit::number || check.kind == RunKind::counters;
  const bool improved =
      (rise && !fall && limit(*rise, Side::floor).is_broken_by(comparison)) ||
      (fall && !rise && is_rate && limit(*fall, Side::ceiling).is_broken_by(comparison));
  return worse(worse(on_rise, on_fall), {improved ? Verdict::improved : Verdict::passed});
}

}  // namespace

ChangeRuling rule_on_change(const Check& check, const Policy& policy, const Drift& drift,
                            const Diff& diff) {
  const Samples samples = diff.is_paired() && diff.current.turns.contains(check.kind)
                              ? Samples::in_pairs
                              : Samples::apart;
  const Budget& budget = check.budget;
  const Noise noise = metric_of(budget).noise;
  // A change is shown in the terms of its limit, and otherwise as is natural for its unit.
  const std::optional<Allowance> allowance = budget.allowance();
  const bool relative = allowance ? allowance->relative : check.unit != Unit::fraction;
  const auto rule_by = [&](const Comparison& comparison, const std::string& note) {
    return ChangeRuling{comparison, note, rule_on_limits(check, comparison, policy, drift)};
  };
  const std::vector<double>& before = check.baseline_samples;
  const std::vector<double>& after = check.current_samples;
  const Comparison plain(before, after, noise, relative, Outliers::set_aside, samples);
  ChangeRuling result =
      rule_by(plain, plain.outliers() > 0 ? "without " + counted(plain.outliers(), "outlier") : "");
  if (noise == Noise::exact || result.ruling.verdict == Verdict::regressed) {
    return result;
  }
  for (const Side side : {Side::ceiling, Side::floor}) {
    if (!(side == Side::ceiling ? budget.max_increase : budget.max_decrease)) {
      continue;
    }
    const double usual = usual_extreme(before, side);
    if (const std::size_t far = count_recurring(after, usual, side);
        far > 0 && plain.outliers() > 0) {
      result = rule_by(
          {before, after, noise, relative, Outliers::kept, samples},
          fmt::format("{} of {} runs were far beyond any of the baseline's", far, after.size()));
      result.ruling.note = joined(result.note, result.ruling.note);
      return result;
    }
    result.ruling.wants_runs |= has_extreme(after, usual, side);
  }
  // Only once all runs are in, since they are what shows a change in the modes' shares.
  if (const auto levelled = policy.last_look && samples == Samples::apart && result.ruling.undecided
                                ? stats::level_modes(before, after)
                                : std::nullopt) {
    return rule_by({levelled->before, levelled->after, noise, relative},
                   "both sides have the same two modes; these figures are of the lower");
  }
  return result;
}

}  // namespace perfgate
