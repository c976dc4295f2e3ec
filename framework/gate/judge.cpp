#include "framework/gate/judge.hpp"

#include <algorithm>

#include "framework/compare/per_step.hpp"
#include "framework/compare/setup_differences.hpp"
#include "framework/gate/kernel_diff.hpp"
#include "framework/gate/lost_work.hpp"
#include "framework/gate/notes.hpp"
#include "framework/gate/ranks.hpp"
#include "framework/gate/verdict.hpp"
#include "framework/stats/outliers.hpp"

namespace perfgate {
namespace {

std::optional<double> probe_overhead(const Measurement& measurement) {
  const Series* wall = find_series(measurement, "wall_time");
  if (wall == nullptr || !wall->light || wall->light->empty()) {
    return std::nullopt;
  }
  return stats::typical(wall->samples) / stats::typical(*wall->light) - 1;
}

WindowInfo window_of(const Diff& diff) {
  const Measurement& current = diff.current;
  WindowInfo window{.spec = current.window,
                    .steps = steps_of(current),
                    .warm_up_steps = current.warm_up_steps,
                    .baseline_steps = diff.scaled_from_steps()};
  if (has_samples(current, "wall_time")) {
    const Series& wall = *find_series(current, "wall_time");
    window.wall_time =
        stats::typical(wall.light && !wall.light->empty() ? *wall.light : wall.samples);
  }
  if (window.steps) {
    window.marker = current.step_marker;
  }
  return window;
}

}  // namespace

std::vector<Check> check_budgets(std::span<const Budget> budgets, const Diff& diff,
                                 const Policy& policy) {
  const std::optional<std::string> lost = lost_work(diff);
  std::vector<Check> checks;
  for (const AppliedBudget& applied : apply_budgets(budgets, diff)) {
    checks.push_back(check_budget(applied, diff, policy, lost));
  }
  return checks;
}

WorkloadReport judge(std::span<const Budget> budgets, const Diff& diff, const Policy& policy,
                     const std::optional<Problem>& fault) {
  const Measurement& current = diff.current;
  WorkloadReport report{.suite = current.suite,
                        .name = current.workload,
                        .gpu = current.gpu,
                        .outcome = Verdict::invalid,
                        .runs = current.runs + current.light_runs,
                        .light_runs = current.light_runs,
                        .counter_runs = current.counter_runs,
                        .origin_runs = current.origin_runs,
                        .environment = current.environment,
                        .probe_overhead = probe_overhead(current),
                        .problem = fault ? fault : current.problem,
                        .illustration = current.illustration};
  if (report.problem) {
    return report;
  }
  report.window = window_of(diff);
  report.checks = check_budgets(budgets, diff, policy);
  report.outcome = Verdict::passed;
  for (const Check& check : report.checks) {
    report.outcome = std::max(report.outcome, check.budget.gate ? check.verdict : Verdict::passed);
  }
  if (const Measurement* offered = diff.offered) {
    report.baseline = BaselineInfo{.revision = offered->revision,
                                   .date = offered->date,
                                   .reason = offered->reason,
                                   .runs = offered->runs + offered->light_runs,
                                   .paired = diff.is_paired()};
    report.differences = find_differences(*offered, current);
  }
  if (diff.baseline != nullptr) {
    report.baseline_illustration = diff.baseline->illustration;
  }
  // How often a harness launches a kernel depends on how long that takes.
  const bool has_only_benchmarks = std::ranges::all_of(report.checks, [](const Check& check) {
    return check.budget.scope.kind == Scope::Kind::benchmark;
  });
  if (diff.baseline != nullptr && !diff.kernels().empty() && !has_only_benchmarks) {
    report.kernels = diff_kernels(diff, report.checks);
  }
  compare_ranks(report, diff);
  add_notes(report, diff);
  return report;
}

Report report_of(std::vector<WorkloadReport> workloads) {
  Report report{.outcome = Verdict::passed, .workloads = std::move(workloads)};
  for (const WorkloadReport& workload : report.workloads) {
    report.outcome = std::max(report.outcome, workload.outcome);
  }
  if (gating_checks(report) == 0) {
    report.outcome = std::max(report.outcome, Verdict::inconclusive);
  }
  return report;
}

}  // namespace perfgate
