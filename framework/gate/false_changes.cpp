#include "framework/gate/false_changes.hpp"

#include <algorithm>

#include "framework/gate/budgets.hpp"
#include "framework/gate/change_limits.hpp"
#include "framework/stats/outliers.hpp"

namespace perfgate {
namespace {

/// The wall times of the runs that an idle check is from; empty if `side` lacks them.
std::vector<double> wall_times(const Check& idle, const Measurement& side) {
  const Series* wall = find_series(side, "wall_time", idle.budget.scope);
  if (wall == nullptr) {
    return {};
  }
  return idle.kind == RunKind::light && wall->light ? *wall->light : wall->samples;
}

bool wall_time_rose(const Check& idle, const Diff& diff) {
  const std::vector<double> before = wall_times(idle, *diff.baseline);
  const std::vector<double> after = wall_times(idle, diff.current);
  return !before.empty() && !after.empty() && stats::typical(after) > stats::typical(before);
}

/// What each current run's idle would be with the baseline's busy time. Nothing unless that fell.
std::optional<Check> with_old_work(Check idle, const Diff& diff) {
  const std::vector<double> before = wall_times(idle, *diff.baseline);
  const std::vector<double> after = wall_times(idle, diff.current);
  if (before.empty() || after.size() != idle.current_samples.size()) {
    return std::nullopt;
  }
  const double work_saved =
      (1 - *idle.baseline) * stats::typical(before) - (1 - *idle.current) * stats::typical(after);
  if (work_saved <= 0) {
    return std::nullopt;
  }
  for (std::size_t run = 0; run < after.size(); ++run) {
    idle.current_samples[run] = std::max(0.0, idle.current_samples[run] - work_saved / after[run]);
  }
  idle.budget.max_decrease.reset();
  return idle;
}

}  // namespace

Ruling without_false_change(const Ruling& ruling, const Check& check, const Diff& diff,
                            const Policy& policy, const Drift& drift) {
  const Budget& budget = check.budget;
  const bool is_idle = budget.metric == "gpu_idle_fraction";
  const bool improved = ruling.verdict == Verdict::improved;
  // An added copy or a slower kernel makes the GPU look busier.
  if (improved && is_idle && wall_time_rose(check, diff)) {
    return {Verdict::passed, "the GPU is busier, but wall time rose"};
  }
  if (improved && budget.metric.starts_with("kernel_") && hides_kernels(diff, budget.scope)) {
    return {Verdict::passed, "kernels in graphs that were traced as a whole are not counted"};
  }
  const bool idle_rose = is_idle && budget.max_increase && check.change->estimate > 0 &&
                         (ruling.verdict == Verdict::regressed || ruling.undecided);
  const std::optional<Check> fair = idle_rose ? with_old_work(check, diff) : std::nullopt;
  Ruling excused = fair ? rule_on_change(*fair, policy, drift, diff).ruling : ruling;
  if (!fair || excused.verdict == Verdict::regressed) {
    return ruling;
  }
  if (excused.verdict <= Verdict::improved) {
    excused.verdict = Verdict::passed;
    excused.note = "with as much as before, it would be within the limit";
  }
  excused.note = joined("the GPU has less to do", excused.note);
  return excused;
}

}  // namespace perfgate
