#include "framework/gate/schedule.hpp"

#include <algorithm>
#include <utility>

#include "framework/metrics/metric.hpp"

namespace perfgate {

std::optional<RunKind> next_run(const Measurement& so_far, std::span<const Check> checks,
                                const RunLimits& limits, Stop stop) {
  if (stop == Stop::at_max_or_invalid && std::ranges::any_of(checks, [](const Check& check) {
        return check.budget.gate && check.verdict == Verdict::invalid;
      })) {
    return std::nullopt;
  }
  const bool has_failed = std::ranges::any_of(checks, [](const Check& check) {
    return check.budget.gate && !check.wants_runs &&
           (check.verdict == Verdict::regressed || check.verdict == Verdict::over_budget);
  });
  const auto is_due = [&](RunKind kind) {
    // No further counter or origin run mends one that failed.
    const bool in_use =
        kind == RunKind::traced || std::ranges::any_of(checks, [&](const Check& check) {
          return check.kind == kind &&
                 (kind == RunKind::light || check.verdict != Verdict::invalid);
        });
    const bool wanted = std::ranges::any_of(checks, [&](const Check& check) {
      return check.budget.gate && check.wants_runs && check.kind == kind &&
             (!has_failed || check.undecided);
    });
    const RunLimits own = limits_for(kind, limits);
    return in_use &&
           so_far.count(kind) < (wanted || stop != Stop::when_decided ? own.max : own.min);
  };
  if (is_due(RunKind::light) && (so_far.light_runs < so_far.runs || !is_due(RunKind::traced))) {
    return RunKind::light;
  }
  for (const RunKind kind : {RunKind::traced, RunKind::origins, RunKind::counters}) {
    if (is_due(kind)) {
      return kind;
    }
  }
  return std::nullopt;
}

std::vector<RunOrder> runs_to_come(const Measurement& so_far, std::span<const Check> checks,
                                   const RunLimits& limits, Stop stop, bool is_paired) {
  const auto gives_host_times = [&](RunKind kind) {
    return std::ranges::any_of(checks, [&](const Check& check) {
      return check.kind == kind && check.budget.needs_baseline() &&
             check.verdict != Verdict::invalid && metric_of(check.budget).noise == Noise::host;
    });
  };
  const auto need_after = [&](int runs, RunKind kind) {
    if (stop != Stop::when_decided || runs < limits_for(kind, limits).min) {
      return RunOrder::Need::certain;
    }
    const auto needs_more = [&](const Check& check) {
      return check.budget.gate && check.wants_runs && check.kind == kind &&
             runs < check.deciding_runs.value_or(0);
    };
    return std::ranges::any_of(checks, needs_more) ? RunOrder::Need::likely
                                                   : RunOrder::Need::possible;
  };
  Measurement counts{.runs = so_far.runs,
                     .light_runs = so_far.light_runs,
                     .counter_runs = so_far.counter_runs,
                     .origin_runs = so_far.origin_runs};
  std::vector<RunOrder> orders;
  for (std::optional<RunKind> kind;
       (kind = next_run(counts, checks, limits, stop)) && kind != RunKind::counters;) {
    orders.push_back(
        {*kind, need_after(counts.count(*kind), *kind), is_paired && gives_host_times(*kind)});
    counts.runs += kind == RunKind::traced ? 1 : 0;
    counts.light_runs += kind == RunKind::light ? 1 : 0;
    counts.origin_runs += kind == RunKind::origins ? 1 : 0;
  }
  std::ranges::stable_sort(orders, {}, &RunOrder::need);
  return orders;
}

RunLimits limits_for(RunKind kind, const RunLimits& limits) {
  constexpr int most_costly_runs = 6;
  return kind == RunKind::counters || kind == RunKind::origins
             ? RunLimits{std::min(limits.min, most_costly_runs),
                         std::min(limits.max, most_costly_runs)}
             : limits;
}

int count_looks(const RunLimits& limits, Stop stop) {
  return stop != Stop::when_decided ? 1 : limits.max - limits.min + 1;
}

bool BalancedOrder::base_goes_first() {
  if (owed_) {
    return *std::exchange(owed_, std::nullopt);
  }
  owed_ = random_() % 2 == 0;
  return !*owed_;
}

}  // namespace perfgate
