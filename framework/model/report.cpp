#include "framework/model/report.hpp"

#include <algorithm>

namespace perfgate {

namespace {

ExitCode exit_code(Verdict verdict, bool strict) {
  switch (verdict) {
    case Verdict::passed:
    case Verdict::improved: return ExitCode::passed;
    case Verdict::inconclusive: return strict ? ExitCode::unchecked : ExitCode::passed;
    case Verdict::no_baseline: return ExitCode::unchecked;
    case Verdict::over_budget:
    case Verdict::regressed: return ExitCode::regressed;
    case Verdict::invalid: break;
  }
  return ExitCode::invalid;
}

bool is_undecided(const WorkloadReport& workload) {
  return std::ranges::any_of(
      workload.checks, [](const Check& check) { return check.budget.gate && check.undecided; });
}

}  // namespace

ExitCode exit_code(const Check& check, bool strict) {
  return exit_code(check.verdict, strict || check.undecided);
}

ExitCode exit_code(const WorkloadReport& workload, bool strict) {
  return exit_code(workload.outcome, strict || is_undecided(workload));
}

bool is_skipped(const Report& report) {
  return report.outcome != Verdict::invalid && gating_checks(report) == 0 &&
         std::ranges::any_of(report.skipped, &SkippedWorkload::gates);
}

ExitCode exit_code(const Report& report) {
  if (is_skipped(report)) {
    return ExitCode::passed;
  }
  if (std::ranges::any_of(report.workloads, [](const WorkloadReport& workload) {
        return workload.problem && workload.problem->bad_input;
      })) {
    return ExitCode::bad_input;
  }
  const ExitCode code = exit_code(
      report.outcome, report.strict || std::ranges::any_of(report.workloads, is_undecided));
  return code == ExitCode::passed && gating_checks(report) == 0 ? ExitCode::unchecked : code;
}

int gating_checks(const Report& report) {
  std::ptrdiff_t count = 0;
  for (const WorkloadReport& workload : report.workloads) {
    count += std::ranges::count_if(workload.checks, [](const Check& c) { return c.budget.gate; });
  }
  return static_cast<int>(count);
}

}  // namespace perfgate
