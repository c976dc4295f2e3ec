#include "framework/gate/other_machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "framework/gate/host_speed.hpp"
#include "framework/model/report.hpp"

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

/// The chance that the machines differ by less than is taken for sure.
constexpr double k_yardstick_tail = 0.15;

/// The change that a machine so many times as slow makes, in the terms of `comparison`.
double change_by(double ratio, const Comparison& comparison, const Drift& drift) {
  const double amount = drift.exposed * (drift.complement ? 1 - 1 / ratio : ratio - 1);
  return comparison.change().relative ? amount / comparison.baseline() : amount;
}

/// Less is within what is allowed for drift.
constexpr double k_least_change_of_speed = 0.05;
/// No time of host code repeats more closely from run to run.
constexpr double k_least_host_noise = 0.005;

/// Not if the program mostly sleeps or waits for the GPU, or the figure is too steady for that.
bool may_follow_speed(const Check& check, const Measurement& side) {
  const bool sleeps = has_samples(side, "cpu_time") &&
                      typical_of(side, "cpu_time") < typical_of(side, "wall_time") / 2;
  const auto [least, most] = std::ranges::minmax(check.current_samples);
  return metric_of(check.budget).noise == Noise::host && !sleeps &&
         !is_bound_by_gpu(side, check.budget.scope) && most - least > k_least_host_noise * most;
}

/// Whether the change of `check` would be within its limits, had its runs not been on a machine so
/// many times as slow as the baseline's.
bool is_within_limits_without(double slowness, const Check& check) {
  const Budget& budget = check.budget;
  const bool is_rate = check.unit == Unit::number && !budget.max_increase;
  const double current = budget.metric == "gpu_idle_fraction" ? 1 - (1 - *check.current) * slowness
                         : is_rate                            ? *check.current * slowness
                                                              : *check.current / slowness;
  const auto allows = [&](const std::optional<Allowance>& limit, double change) {
    return !limit || change <= limit->amount * (limit->relative ? std::abs(*check.baseline) : 1);
  };
  return allows(budget.max_increase, current - *check.baseline) &&
         allows(budget.max_decrease, *check.baseline - current);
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

bool hangs_on_speed(const Check& check, const Diff& diff) {
  if (!check.budget.gate || !check.change || diff.separation != Separation::same_machine) {
    return false;
  }
  if (at_one_speed(check.budget, diff)) {
    return check.undecided == Undecided::beyond_limit;
  }
  const std::optional<Bounds> ratio = machine_ratio(diff, k_yardstick_tail);
  if (!ratio || !may_follow_speed(check, diff.current)) {
    return false;
  }
  const double likely = std::sqrt(ratio->low * ratio->high);
  return stops_gate(check) ? ratio->low > 1 && likely > 1 + k_least_change_of_speed &&
                                 is_within_limits_without(ratio->high, check)
                           : ratio->high < 1 && likely < 1 - k_least_change_of_speed &&
                                 !is_within_limits_without(likely, check);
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
