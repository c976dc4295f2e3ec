#include <gtest/gtest.h>

#include <initializer_list>

#include "framework/model/report.hpp"
#include "tests/support/example_report.hpp"

namespace perfgate::test {
namespace {

/// A report with a workload for each verdict.
Report report_of(std::initializer_list<Verdict> verdicts) {
  std::vector<WorkloadReport> workloads;
  for (const Verdict verdict : verdicts) {
    workloads.push_back(workload_with("w", {{.verdict = verdict}}));
  }
  return report_with(workloads);
}

int code_of(const Report& report) {
  return static_cast<int>(exit_code(report));
}

TEST(ExitCode, PutsInvalidBeforeRegressedBeforeUnchecked) {
  using enum Verdict;
  EXPECT_EQ(code_of(report_of({passed, improved, inconclusive})), 0);
  EXPECT_EQ(code_of(report_of({inconclusive, no_baseline})), 4);
  EXPECT_EQ(code_of(report_of({no_baseline, over_budget})), 1);
  EXPECT_EQ(code_of(report_of({no_baseline, regressed})), 1);
  EXPECT_EQ(code_of(report_of({regressed, invalid})), 3);
}

TEST(ExitCode, PutsBadInputFirst) {
  Report report = report_of({Verdict::regressed, Verdict::invalid});
  report.workloads[1].problem = problem_from(Error("file", "damaged"));
  EXPECT_EQ(code_of(report), 2);
}

TEST(ExitCode, FailsAnInconclusiveCheckWhenStrict) {
  Report report = report_of({Verdict::inconclusive});
  report.strict = true;
  EXPECT_EQ(code_of(report), 4);
}

TEST(ExitCode, IsNoPassWhenNothingGates) {
  EXPECT_EQ(code_of(report_of({})), 4);
  Report report = report_of({Verdict::passed});
  report.workloads[0].checks[0].budget.gate = false;
  EXPECT_EQ(code_of(report), 4);
}

}  // namespace
}  // namespace perfgate::test
