#include "framework/gate/judge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/base/text.hpp"
#include "framework/gate/counter_checks.hpp"
#include "framework/gate/differences.hpp"
#include "framework/gate/gains.hpp"
#include "framework/gate/kernel_diff.hpp"
#include "framework/gate/notes.hpp"
#include "framework/gate/ranks.hpp"
#include "framework/gate/successors.hpp"
#include "framework/gate/unfinished_work.hpp"
#include "framework/stats/strays.hpp"

namespace perfgate {
namespace {

std::optional<double> probe_overhead(const Run& run) {
  const Series* wall = find_series(run, "wall_time");
  if (wall == nullptr || !wall->light || wall->light->empty()) {
    return std::nullopt;
  }
  return stats::typical(wall->samples) / stats::typical(*wall->light) - 1;
}

std::string why_no_benchmark(const Budget& budget, const Run* baseline, const Run& current,
                             bool paired) {
  std::vector<std::string_view> figures;
  for (const Series& series : current.series) {
    if (series.scope == budget.scope) {
      if (series.metric == "real_time" && series.samples.empty()) {
        return series.missing;
      }
      figures.emplace_back(series.metric);
    }
  }
  if (!figures.empty()) {
    return fmt::format("the benchmark has no such figure; {}", suggest(budget.metric, figures));
  }
  if (baseline == nullptr || find_series(*baseline, "real_time", budget.scope) == nullptr) {
    return "no benchmark that ran matches";
  }
  return fmt::format("the benchmark is gone or was skipped; if that is intended, {}",
                     paired ? "take it out of the budget's glob" : "bless the run");
}

bool can_be_compared(const Run& baseline, const Budget& budget) {
  return has_samples(baseline, budget.metric, budget.scope) &&
         (baseline.tolerated.empty() ||
          metric_in(budget.scope.kind, budget.metric).value().noise == Noise::exact);
}

std::string why_no_baseline(const Budget& budget, const Run& baseline, bool paired) {
  const Series* series = find_series(baseline, budget.metric, budget.scope);
  if (series != nullptr && !series->samples.empty()) {
    return paired ? "the base was disturbed"
                  : "the baseline was disturbed; run 'perfgate bless' on a quiet GPU";
  }
  const std::string why =
      series != nullptr && !series->missing.empty() ? " (" + series->missing + ")" : "";
  return paired ? fmt::format(
                      "the base lacks this figure{}; until it has it, give the budget a "
                      "fixed limit or gate = false",
                      why)
                : fmt::format(
                      "the baseline was stored without this figure{}; run 'perfgate bless' "
                      "to add it",
                      why);
}

void explain(Check& check, const Run* baseline, const Run& current, const Policy& policy,
             const Drift& drift) {
  const Budget& budget = check.budget;
  if (check.verdict == Verdict::invalid && budget.scope.kind == Scope::Kind::benchmark) {
    check.note = why_no_benchmark(budget, baseline, current, policy.paired);
  } else if (check.verdict == Verdict::invalid) {
    if (const std::optional<std::string> name = likely_successor(budget.scope, baseline, current)) {
      check.note = fmt::format("no kernel in the window matches '{}'; its likely successor is '{}'",
                               budget.scope.pattern, *name);
    }
  } else if (check.verdict == Verdict::no_baseline && baseline != nullptr) {
    check.note = why_no_baseline(budget, *baseline, policy.paired);
  } else if (baseline != nullptr) {
    excuse_idle(check, *baseline, current, policy, drift);
    doubt_gain(check, *baseline, current, policy);
    doubt_unfinished_work(check, *baseline, current);
    review_counter_check(check, *baseline, current, policy);
  }
}

/// Takes the check that counts a scope's successors, unless they would make up for a broken floor.
void prefer_widened(Check& check, Check widened, const std::string& note) {
  if (check.verdict < Verdict::over_budget || widened.verdict >= check.verdict) {
    check = std::move(widened);
    check.note = check.note.empty() ? note : note + "; " + check.note;
  }
}

}  // namespace

std::vector<Check> check_budgets(std::span<const Budget> budgets, const Run* baseline,
                                 const Run& current, const Policy& policy) {
  baseline = if_comparable(baseline, current);
  std::vector<Check> checks;
  for (const auto& [budget, siblings] : apply_budgets(budgets, baseline, current)) {
    Policy shared = policy;
    shared.limits *= siblings;
    const Series* before = nullptr;
    Drift drift;
    if (baseline != nullptr && can_be_compared(*baseline, budget)) {
      before = find_series(*baseline, budget.metric, budget.scope);
      drift = drift_of(*before, *baseline,
                       policy.paired ? Provenance::paired
                                     : provenance_of(baseline->environment, current.environment));
    }
    const auto check_of = [&, &limits = budget](const Series* after) {
      Check check = compare(limits, before, after, shared, drift);
      explain(check, baseline, current, shared, drift);
      return check;
    };
    checks.push_back(check_of(find_series(current, budget.metric, budget.scope)));
    if (const auto widened =
            baseline != nullptr ? with_successors(budget, *baseline, current) : std::nullopt) {
      prefer_widened(checks.back(), check_of(&widened->series), widened->note);
    }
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
      report.kernels = diff_kernels(*baseline, current);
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
