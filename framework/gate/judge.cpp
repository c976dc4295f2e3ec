#include "framework/gate/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "framework/base/text.hpp"
#include "framework/compare/renamed_kernels.hpp"
#include "framework/compare/setup_differences.hpp"
#include "framework/gate/counter_checks.hpp"
#include "framework/gate/false_changes.hpp"
#include "framework/gate/implausible_gain.hpp"
#include "framework/gate/kernel_diff.hpp"
#include "framework/gate/missing_figures.hpp"
#include "framework/gate/named_kernels.hpp"
#include "framework/gate/notes.hpp"
#include "framework/gate/ranks.hpp"
#include "framework/stats/outliers.hpp"

namespace perfgate {
namespace {

std::optional<double> probe_overhead(const Run& run) {
  const Series* wall = find_series(run, "wall_time");
  if (wall == nullptr || !wall->light || wall->light->empty()) {
    return std::nullopt;
  }
  return stats::typical(wall->samples) / stats::typical(*wall->light) - 1;
}

/// Takes the check that counts a scope's successors, unless they would make up for a broken floor.
void prefer_widened(Check& check, Check widened, const std::string& note) {
  if (check.verdict < Verdict::over_budget || widened.verdict >= check.verdict) {
    check = std::move(widened);
    put_first(check.note, note);
  }
}

auto badness(const Check& check) {
  return std::tuple(check.verdict, check.undecided, check.wants_runs, check.current);
}

Check check_budget(const AppliedBudget& applied, const Run* baseline, const Run& current,
                   Policy policy) {
  const Budget& budget = applied.budget;
  const Run* compared =
      baseline != nullptr && can_be_compared(budget, *baseline, current) ? baseline : nullptr;
  const std::vector<KernelSeries> named = named_kernels(budget, compared, current);
  policy.limits *= applied.siblings * std::max(1, static_cast<int>(named.size()));
  const auto check_of = [&](const Series* before, const Series* after) {
    const Drift drift =
        before != nullptr
            ? drift_of(*before, *baseline,
                       policy.paired ? Provenance::paired
                                     : provenance_of(baseline->environment, current.environment))
            : Drift{};
    Check check = compare(budget, before, after, policy, drift);
    if (check.verdict == Verdict::invalid) {
      review_unmeasured(check, applied.siblings > 1, baseline, current, policy);
    } else if (baseline != nullptr && check.verdict == Verdict::no_baseline) {
      review_uncompared(check, *baseline, current, policy);
    } else if (baseline != nullptr) {
      excuse_idle(check, *baseline, current, policy, drift);
      take_back_false_gain(check, *baseline, current);
      review_counter_check(check, *baseline, current, policy);
    }
    return check;
  };

  if (!named.empty()) {
    std::vector<Check> members;
    members.reserve(named.size());
    for (const auto& [before, after, note] : named) {
      put_first(members.emplace_back(check_of(before ? &*before : nullptr, &after)).note, note);
    }
    return std::ranges::max(members, {}, badness);
  }
  const Series* before =
      compared != nullptr ? find_series(*compared, budget.metric, budget.scope) : nullptr;
  Check check = check_of(before, find_series(current, budget.metric, budget.scope));
  if (const auto widened =
          baseline != nullptr ? with_successors(budget, *baseline, current) : std::nullopt) {
    prefer_widened(check, check_of(before, &widened->series), widened->note);
  }
  return check;
}

}  // namespace

std::vector<Check> check_budgets(std::span<const Budget> budgets, const Run* baseline,
                                 const Run& current, const Policy& policy) {
  baseline = if_comparable(baseline, current);
  std::vector<Check> checks;
  for (const AppliedBudget& applied : apply_budgets(budgets, baseline, current)) {
    checks.push_back(check_budget(applied, baseline, current, policy));
  }
  if (baseline != nullptr && !policy.accepted) {
    doubt_gains(checks, *baseline, current, policy);
  }
  return checks;
}

WorkloadReport judge(std::span<const Budget> budgets, const Run* baseline, const Run& current,
                     const Policy& policy) {
  WorkloadReport report{.suite = current.suite,
                        .name = current.workload,
                        .gpu = current.gpu,
                        .outcome = Verdict::invalid,
                        .runs = current.runs + current.light_runs,
                        .light_runs = current.light_runs,
                        .counter_runs = current.counter_runs,
                        .environment = current.environment,
                        .probe_overhead = probe_overhead(current),
                        .problem = current.problem,
                        .timeline = current.timeline};
  if (current.problem) {
    return report;
  }
  report.checks = check_budgets(budgets, baseline, current, policy);
  report.outcome = Verdict::passed;
  for (const Check& check : report.checks) {
    report.outcome = std::max(report.outcome, check.budget.gate ? check.verdict : Verdict::passed);
  }
  if (baseline != nullptr) {
    report.baseline = BaselineInfo{.revision = baseline->revision,
                                   .date = baseline->date,
                                   .reason = baseline->reason,
                                   .runs = baseline->runs + baseline->light_runs,
                                   .paired = policy.paired};
    report.differences = find_differences(*baseline, current);
    if (if_comparable(baseline, current) == nullptr) {
      report.notes.emplace_back(
          policy.paired
              ? "The base measures another window and was not used."
              : "The baseline covers another window and was not used. Run 'perfgate bless'.");
    } else if (!baseline->kernels.empty() || !current.kernels.empty()) {
      report.kernels = diff_kernels(*baseline, current, report.checks);
    }
  }
  compare_ranks(report, if_comparable(baseline, current), current);
  add_notes(report, if_comparable(baseline, current), current);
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
