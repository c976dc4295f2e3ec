#include "framework/gate/other_machine.hpp"

#include <fmt/format.h>

namespace perfgate {
namespace {

/// By which a program's own ratio between two machines may well differ from the yardstick's.
constexpr double k_yardstick_error = 0.05;

/// Whether the GPU sets the pace, so that a slower host explains nothing.
bool is_bound_by_gpu(const Measurement& side, const Scope& scope) {
  constexpr double least_idle = 0.05;
  return has_samples(side, "gpu_idle_fraction", scope) &&
         typical_of(side, "gpu_idle_fraction", scope) < least_idle;
}

/// The change that a machine so many times as slow makes, in the terms of `comparison`.
double change_by(double ratio, const Comparison& comparison, const Drift& drift) {
  const double amount = drift.exposed * (drift.complement ? 1 - 1 / ratio : ratio - 1);
  return comparison.change().relative ? amount / comparison.baseline() : amount;
}

}  // namespace

std::optional<Bounds> machine_ratio(const Diff& diff, double tail) {
  for (const Pair& pair : diff.pairs(subjects::k_yardstick)) {
    if (!pair.on_both_sides() || pair.baseline->samples(k_time).empty() ||
        pair.current->samples(k_time).empty()) {
      continue;
    }
    const Comparison times(pair.baseline->samples(k_time), pair.current->samples(k_time),
                           Noise::host, true);
    if (const std::optional<Bounds> change = times.bounds(tail); change && change->low > -1) {
      return Bounds{1 + change->low, 1 + change->high};
    }
  }
  return std::nullopt;
}

bool leans_on_machine(const Check& check, const Diff& diff) {
  const Budget& budget = check.budget;
  const Series* series =
      diff.baseline != nullptr ? find_series(*diff.baseline, budget.metric, budget.scope) : nullptr;
  return budget.gate && budget.needs_baseline() && series != nullptr && !series->samples.empty() &&
         drift_of(budget.metric, budget.scope, *series, *diff.baseline, diff.separation)
             .between_hosts;
}

Ruling by_yardstick(Ruling ruling, const Check& check, const Comparison& comparison,
                    const Drift& drift, const Diff& diff) {
  const Budget& budget = check.budget;
  const std::optional<Bounds> ratio =
      drift.between_hosts ? machine_ratio(diff, k_yardstick_tail) : std::nullopt;
  if (!ratio || !budget.max_increase || budget.max_decrease || check.unit == Unit::number ||
      metric_of(budget).noise != Noise::host || ruling.verdict > Verdict::inconclusive ||
      is_bound_by_gpu(diff.current, budget.scope)) {
    return ruling;
  }
  const auto is_within_limit_at = [&](double slowness) {
    return comparison.change().estimate -
               change_by(slowness * (1 + k_yardstick_error), comparison, drift) <=
           comparison.limit(*budget.max_increase);
  };
  if (ruling.undecided == Undecided::beyond_limit && ratio->low > 1 &&
      is_within_limit_at(ratio->low)) {
    return {
        Verdict::inconclusive,
        fmt::format("this machine takes at least {:.0f}% longer than the baseline's for a fixed "
                    "task, which explains what is beyond the limit",
                    100 * (ratio->low - 1))};
  }
  if (!ruling.undecided && !is_within_limit_at(ratio->high)) {
    return {Verdict::inconclusive,
            fmt::format(
                "this machine takes at least {:.0f}% less than the baseline's for a fixed task, "
                "which may hide a change; --against REF would decide",
                100 * (1 - ratio->high)),
            true, Undecided::beyond_limit};
  }
  return ruling;
}

}  // namespace perfgate
