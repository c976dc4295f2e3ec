#include "framework/gate/calibration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "framework/compare/comparison.hpp"
#include "framework/gate/judge.hpp"

namespace perfgate {
namespace {

/// The least of 1, 1.5, 2, 3, 5 and 7.5 times a power of ten that is not below `value`.
double round_limit(double value) {
  if (value <= 0) {
    return 0;
  }
  const double power = std::pow(10, std::floor(std::log10(value)));
  for (const double step : {1.0, 1.5, 2.0, 3.0, 5.0, 7.5}) {
    if (step * power >= value) {
      return step * power;
    }
  }
  return 10 * power;
}

/// What a verdict needs, and as much again as one measurement in 20 falls short of the truth.
double reliably(const Comparison& at, double tail, const Drift& allowed, const Drift& real) {
  const Change change = at.change();
  const double needed = at.bounds(tail, allowed)->high - change.estimate;
  const double slack = at.bounds(0.05, real)->high - change.estimate;
  return needed + slack + (change.relative ? needed * slack : 0);
}

std::optional<Allowance> suggest_in_turns(const Check& alone, std::span<const Check> in_turns) {
  const auto pairs = std::ranges::find(in_turns, alone.budget, &Check::budget);
  if (pairs == in_turns.end() || metric_of(alone.budget).noise != Noise::host ||
      std::min(pairs->baseline_samples.size(), pairs->current_samples.size()) < 2) {
    return std::nullopt;
  }
  const Comparison itself(pairs->baseline_samples, pairs->current_samples, Noise::host,
                          alone.unit != Unit::fraction, Outliers::set_aside, Samples::in_pairs);
  return Allowance{round_limit(reliably(itself, k_passing_tail, {}, {})), itself.change().relative};
}

/// Projects from the run compared with itself, in which the change is zero and the noise is real.
Resolution resolve(const Check& check, const Measurement& measurement, const RunLimits& limits,
                   const Policy& policy) {
  const Budget& budget = check.budget;
  const Series series{check.current_samples};
  const Drift here =
      drift_of(budget.metric, budget.scope, series, measurement, Separation::same_machine);
  const Drift elsewhere =
      drift_of(budget.metric, budget.scope, series, measurement, Separation::other_machine);
  const Comparison itself(check.current_samples, check.current_samples, metric_of(budget).noise,
                          check.unit != Unit::fraction);
  const Comparison longest = itself.with_runs(limits.max, limits.max);
  const Comparison shortest = itself.with_runs(limits.max, limits.min);

  const bool relative = itself.change().relative;
  const std::optional<Allowance> written = budget.allowance();
  return {
      .check = check,
      .noise = itself.noise(),
      .detects = reliably(longest, policy.tail(), here, here),
      .detects_elsewhere = reliably(longest, policy.tail(), elsewhere, elsewhere),
      .suggested = {round_limit(reliably(shortest, k_passing_tail, {}, here)), relative},
      .too_tight = written && itself.limit(*written) < reliably(longest, k_passing_tail, {}, here)};
}

}  // namespace

Calibration calibrate(const Workload& workload, const Measurement& measurement,
                      const Policy& policy, std::span<const Check> in_turns) {
  Calibration calibration{.summary = judge(workload.budgets, {nullptr, measurement}, policy)};
  for (const Check& check : std::exchange(calibration.summary.checks, {})) {
    const auto runs = static_cast<int>(check.current_samples.size());
    if (runs > 1) {
      calibration.resolutions.push_back(
          resolve(check, measurement, {std::min(workload.runs.min, runs), runs}, policy));
      calibration.resolutions.back().suggested_in_turns = suggest_in_turns(check, in_turns);
    } else {
      const std::string scope = to_string(check.budget.scope);
      calibration.summary.notes.push_back(fmt::format(
          "The noise of {}{}{} is unknown: {}.", check.budget.metric, scope.empty() ? "" : " ",
          scope, runs == 0 ? check.note : "that takes at least two runs"));
    }
  }
  return calibration;
}

}  // namespace perfgate
