#include "framework/gate/other_machine.hpp"

#include <fmt/format.h>

#include <cmath>

#include "framework/base/text.hpp"
#include "framework/stats/outliers.hpp"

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

bool leans_on_machine(const Check& check, const Diff& diff) {
  const Budget& budget = check.budget;
  const Series* series =
      diff.baseline != nullptr ? find_series(*diff.baseline, budget.metric, budget.scope) : nullptr;
  return budget.gate && budget.needs_baseline() && series != nullptr && !series->samples.empty() &&
         drift_of(budget.metric, budget.scope, *series, *diff.baseline, diff.separation)
             .between_hosts;
}

std::optional<double> machine_ratio(const Diff& diff) {
  for (const Pair& pair : diff.pairs(subjects::k_yardstick)) {
    if (pair.on_both_sides() && !pair.baseline->samples(k_time).empty() &&
        stats::typical(pair.baseline->samples(k_time)) > 0) {
      return stats::typical(pair.current->samples(k_time)) /
             stats::typical(pair.baseline->samples(k_time));
    }
  }
  return std::nullopt;
}

Ruling by_yardstick(Ruling ruling, const Check& check, const Comparison& comparison,
                    const Drift& drift, const Diff& diff) {
  const Budget& budget = check.budget;
  const std::optional<double> ratio = drift.between_hosts ? machine_ratio(diff) : std::nullopt;
  if (!ratio || !budget.max_increase || budget.max_decrease || check.unit == Unit::number ||
      metric_of(budget).noise != Noise::host || ruling.verdict > Verdict::inconclusive ||
      is_bound_by_gpu(diff.current, budget.scope)) {
    return ruling;
  }
  const double own =
      comparison.change().estimate - change_by(*ratio * (1 + k_yardstick_error), comparison, drift);
  const double limit = comparison.limit(*budget.max_increase);
  const std::string machine =
      fmt::format("this machine takes {:.0f}% {} than the baseline's for a fixed task",
                  100 * std::abs(*ratio - 1), *ratio > 1 ? "longer" : "less time");
  if (ruling.undecided == Undecided::beyond_limit && own <= limit &&
      *ratio > 1 + k_yardstick_error) {
    return {Verdict::inconclusive, machine + ", which explains what is beyond the limit"};
  }
  if (!ruling.undecided && own > limit) {
    return {Verdict::inconclusive,
            machine + ", which may hide a change beyond the limit; --against REF would decide",
            true, Undecided::beyond_limit};
  }
  return ruling;
}

}  // namespace perfgate
