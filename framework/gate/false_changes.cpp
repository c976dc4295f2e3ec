#include "framework/gate/false_changes.hpp"

#include <algorithm>

#include "framework/gate/budgets.hpp"
#include "framework/gate/compare.hpp"
#include "framework/stats/outliers.hpp"

namespace perfgate {
namespace {

/// The wall times of the runs that an idle check is from; empty if `run` lacks them.
std::vector<double> wall_times(const Check& idle, const Run& run) {
  const Series* wall = find_series(run, "wall_time", idle.budget.scope);
  if (wall == nullptr) {
    return {};
  }
  return idle.kind == RunKind::light && wall->light ? *wall->light : wall->samples;
}

bool wall_time_rose(const Check& idle, const Run& baseline, const Run& current) {
  const std::vector<double> before = wall_times(idle, baseline);
  const std::vector<double> after = wall_times(idle, current);
  return !before.empty() && !after.empty() && stats::typical(after) > stats::typical(before);
}

/// What each current run's idle would be with the baseline's busy time. Nothing unless that fell.
std::optional<Series> idle_with_old_work(const Check& idle, const Run& baseline,
                                         const Run& current) {
  const std::vector<double> before = wall_times(idle, baseline);
  const std::vector<double> after = wall_times(idle, current);
  if (before.empty() || after.size() != idle.current_samples.size()) {
    return std::nullopt;
  }
  const double work_saved =
      (1 - *idle.baseline) * stats::typical(before) - (1 - *idle.current) * stats::typical(after);
  if (work_saved <= 0) {
    return std::nullopt;
  }
  Series series{.samples = idle.current_samples};
  for (std::size_t run = 0; run < after.size(); ++run) {
    series.samples[run] = std::max(0.0, series.samples[run] - work_saved / after[run]);
  }
  return series;
}

/// Why an improvement is none, if so.
std::optional<std::string> false_gain(const Check& check, const Run& baseline, const Run& current) {
  const Budget& budget = check.budget;
  // An added copy or a slower kernel makes the GPU look busier.
  if (budget.metric == "gpu_idle_fraction" && wall_time_rose(check, baseline, current)) {
    return "the GPU is busier, but wall time rose";
  }
  if (budget.metric.starts_with("kernel_") && hides_kernels(&baseline, current, budget.scope)) {
    return "kernels in graphs that were traced as a whole are not counted";
  }
  return std::nullopt;
}

}  // namespace

void excuse_idle(Check& check, const Run& baseline, const Run& current, const Policy& policy,
                 const Drift& drift) {
  const bool rose = check.budget.metric == "gpu_idle_fraction" && check.budget.max_increase &&
                    (check.verdict == Verdict::regressed || check.undecided) && check.change &&
                    check.change->estimate > 0;
  const std::optional<Series> after =
      rose ? idle_with_old_work(check, baseline, current) : std::nullopt;
  if (!after) {
    return;
  }
  const Series before{.samples = check.baseline_samples};
  const Budget rise{.metric = check.budget.metric, .max_increase = check.budget.max_increase};
  const Check worst =
      std::max(compare(rise, &before, &*after, policy, drift), on_fixed_limits(check, policy),
               [](const Check& a, const Check& b) {
                 return std::pair(a.verdict, a.undecided) < std::pair(b.verdict, b.undecided);
               });
  if (worst.verdict == Verdict::regressed) {
    return;
  }
  check.verdict = worst.verdict == Verdict::improved ? Verdict::passed : worst.verdict;
  check.undecided = worst.undecided;
  check.wants_runs = worst.wants_runs;
  check.note = check.verdict == Verdict::passed
                   ? "the GPU has less to do; with as much as before, it would be within the limit"
                   : "the GPU has less to do" + (worst.note.empty() ? "" : "; " + worst.note);
}

void take_back_false_gain(Check& check, const Run& baseline, const Run& current) {
  if (const std::optional<std::string> reason = check.verdict == Verdict::improved
                                                    ? false_gain(check, baseline, current)
                                                    : std::nullopt) {
    check.verdict = Verdict::passed;
    check.note = *reason;
  }
}

}  // namespace perfgate
