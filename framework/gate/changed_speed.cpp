#include "framework/gate/changed_speed.hpp"

#include <algorithm>
#include <cmath>

#include "framework/gate/host_speed.hpp"
#include "framework/gate/other_machine.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/model/report.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

/// Less is within what is allowed for drift.
constexpr double k_least_change_of_speed = 0.05;
/// No time of host code repeats more closely from run to run.
constexpr double k_least_host_noise = 0.005;
/// Processors are not shared out evenly, so crowding may cost a program this much more.
constexpr double k_unfair_share = 1.4;

double crowding_of(const Measurement& side) {
  double crowding = 1;
  for (const Record& yardstick : side.all(subjects::k_yardstick)) {
    crowding = stats::median(yardstick.samples(k_crowding)).value_or(crowding);
  }
  return crowding;
}

bool is_noisy_host_time(const Check& check) {
  const auto [least, most] = std::ranges::minmax(check.current_samples);
  return metric_of(check.budget).noise == Noise::host && most - least > k_least_host_noise * most;
}

/// How many times as long the program takes on a host that is so many times as slow as the
/// baseline's. What it sleeps stays as it is, and so does the GPU's work.
double cost_of_host(double slowness, const Diff& diff) {
  const bool is_slower = slowness > 1;
  const Measurement& quick = is_slower ? *diff.baseline : diff.current;
  const Measurement& slow = is_slower ? diff.current : *diff.baseline;
  const double computing =
      has_samples(quick, "cpu_time")
          ? std::min(1.0, typical_of(quick, "cpu_time") / typical_of(quick, "wall_time"))
          : 1;
  double cost = 1 + computing * (std::max(slowness, 1 / slowness) - 1);
  if (has_samples(slow, "gpu_idle_fraction")) {
    cost = std::min(cost, 1 / (1 - typical_of(slow, "gpu_idle_fraction")));
  }
  return is_slower ? cost : 1 / cost;
}

/// Whether the change of `check` is within its limits, once its runs are made so many times as
/// quick.
bool is_within_limits_without(double cost, const Check& check) {
  const Budget& budget = check.budget;
  const bool is_rate = check.unit == Unit::number && !budget.max_increase;
  const double current = budget.metric == "gpu_idle_fraction" ? 1 - (1 - *check.current) * cost
                         : is_rate                            ? *check.current * cost
                                                              : *check.current / cost;
  const auto allows = [&](const std::optional<Allowance>& limit, double change) {
    return !limit || change <= limit->room_from(*check.baseline);
  };
  return allows(budget.max_increase, current - *check.baseline) &&
         allows(budget.max_decrease, *check.baseline - current);
}

}  // namespace

bool hangs_on_speed(const Check& check, const Diff& diff) {
  if (!check.budget.gate || !check.change || diff.is_paired()) {
    return false;
  }
  if (check.undecided == Undecided::beyond_limit && at_one_speed(check.budget, diff)) {
    return true;
  }
  // The pace of launches tells the processors' speed better, and has been allowed for.
  const std::optional<Bounds> speed =
      shows_pace(diff) ? Bounds{1, 1} : machine_ratio(diff, k_yardstick_tail);
  if (!speed || !is_noisy_host_time(check)) {
    return false;
  }
  const double crowding = crowding_of(diff.current) / crowding_of(*diff.baseline);
  const double likely = std::sqrt(speed->low * speed->high);
  const double cost = cost_of_host(likely * crowding, diff);
  if (stops_gate(check)) {
    const double most = speed->high * crowding * (crowding > 1 ? k_unfair_share : 1);
    return speed->low * crowding > 1 && cost > 1 + k_least_change_of_speed &&
           is_within_limits_without(cost_of_host(most, diff), check);
  }
  const double least = likely * crowding / (crowding < 1 ? k_unfair_share : 1);
  return speed->high * crowding < 1 && cost < 1 - k_least_change_of_speed &&
         !is_within_limits_without(cost_of_host(least, diff), check);
}

bool fails_at_any_speed(const Check& check, const Diff& diff) {
  return check.budget.gate && check.verdict == Verdict::regressed && !hangs_on_speed(check, diff);
}

}  // namespace perfgate
