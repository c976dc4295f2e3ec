#include <gmock/gmock.h>

#include "framework/diagnosis/alarms.hpp"
#include "framework/diagnosis/diagnose.hpp"
#include "tests/framework/diagnosis/program.hpp"

namespace perfgate::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The findings on `step`, where light runs showed wall time to go from 20 ms to `now`.
std::vector<Finding> beside_light_runs(const Step& step, double now,
                                       Verdict verdict = Verdict::regressed) {
  const Measurement before = run_of(step, false);
  const Measurement after = run_of(step, true);
  WorkloadReport report;
  report.checks = {{.budget = {.metric = "wall_time"},
                    .verdict = verdict,
                    .baseline = 20e6,
                    .current = now,
                    .undecided = Undecided::beyond_limit}};
  diagnose(report, {&before, after});
  return report.findings;
}

void stall_by_2ms(Program& program, bool bad) {
  program.wait_for_data(bad ? 3ms : 1ms).launch("gemm", 100us);
}

TEST(Shares, AreOfTheLargerChangeThatWasMeasured) {
  const Finding less = beside_light_runs(stall_by_2ms, 84e6).at(0);
  EXPECT_NEAR(less.share.value(), 40.0 / 64, 0.01);
  EXPECT_THAT(less.summary, HasSubstr("That explains 62% of the 64.0 ms added to wall_time."));

  const Step slower = [](Program& p, bool bad) { p.launch("gemm", bad ? 3ms : 1ms); };
  EXPECT_THAT(beside_light_runs(slower, 40e6).at(0).summary,
              HasSubstr("of the 40.0 ms added in traced runs."));
}

TEST(Shares, OfAKernelThatGrewIntoIdleTimeAreOfKernelTime) {
  const Finding finding = only_finding("slower_kernel", [](Program& p, bool bad) {
    p.compute(2ms).launch("gemm", bad ? 4ms : 1ms);
  });
  EXPECT_THAT(finding.summary, HasSubstr("100% of the 60.0 ms added to kernel_time"));
}

TEST(Shares, NeverSumToMoreThanTheWhole) {
  const WorkloadReport report = report_on([](Program& p, bool bad) {
    p.wait_for_data(bad ? 3ms : 10us).launch("gemm", bad ? 2ms : 1ms).sync();
    p.copy(CopyKind::d2d, bad ? 1 : 40 * k_megabyte).sync();
  });
  ASSERT_GE(report.findings.size(), 2);
  double sum = 0;
  for (const Finding& finding : report.findings) {
    sum += finding.share.value_or(0);
  }
  EXPECT_NEAR(sum, 1, 1e-9);
}

TEST(ATriflingCause, IsToldOnlyIfItAloneAnswersForACheck) {
  const Step step = [](Program& p, bool bad) {
    p.launch("gemm", bad ? 30ms : 10ms).launch(bad ? "new_fill" : "old_fill", bad ? 40us : 10us);
    p.copy(CopyKind::h2d, bad ? 2 * k_megabyte : 1000);
  };
  const Measurement before = run_of(step, false);
  const Measurement after = run_of(step, true);
  const auto rules_for = [&](std::initializer_list<const char*> failed) {
    WorkloadReport report;
    for (const char* metric : failed) {
      report.checks.push_back({.budget = {.metric = metric}, .verdict = Verdict::regressed});
    }
    diagnose(report, {&before, after});
    return rules_in(report);
  };
  EXPECT_THAT(rules_for({"kernel_time"}), ElementsAre("slower_kernel"));
  EXPECT_THAT(rules_for({"kernel_time", "h2d_bytes"}), ElementsAre("slower_kernel", "extra_copy"));
}

TEST(ASmallSlowdown, ThatFailsItsCheckIsPutDownToTheHost) {
  const Step slightly = [](Program& p, bool bad) {
    p.compute(bad ? 1030us : 1000us).launch("gemm", 100us);
  };
  EXPECT_EQ(beside_light_runs(slightly, 20.6e6).at(0).rule, "host_slowdown");

  const Step unseen = [](Program& p, bool /*bad*/) { p.compute(1ms).launch("gemm", 100us); };
  const Finding inferred = beside_light_runs(unseen, 20.6e6).at(0);
  EXPECT_EQ(inferred.rule, "host_slowdown");
  EXPECT_TRUE(inferred.likely);
  EXPECT_THAT(inferred.summary, testing::Not(HasSubstr("py-spy")));
  EXPECT_THAT(beside_light_runs(unseen, 20.6e6, Verdict::inconclusive), testing::IsEmpty());
}

TEST(ASmallSlowdown, KeepsItsCauseAndShareHoweverLittleOfItTracedRunsShow) {
  for (const Nanos traced : {990us, 1000us, 1001us, 1010us}) {
    const Step step = [=](Program& p, bool bad) {
      p.compute(bad ? traced : 1000us).launch("gemm", 100us);
    };
    const std::vector<Finding> findings = beside_light_runs(step, 22e6);
    ASSERT_EQ(findings.size(), 1) << traced.count();
    EXPECT_THAT(findings[0].summary,
                HasSubstr("busy time stayed at 2.00 ms. That can explain 100% of the 2.00 ms added "
                          "to the window."));
  }
}

TEST(ASlowerBenchmark, OfAHarnessSaysWhyItHasNoLine) {
  Measurement run = run_of(stall_by_2ms, false);
  run[{subjects::k_harness}].figures[k_share].samples.assign(3, 0.9);
  WorkloadReport report;
  report.checks = {{.budget = {.metric = "real_time", .scope = {Scope::Kind::benchmark, "a"}}}};
  report.checks[0].verdict = Verdict::passed;
  diagnose(report, {&run, run});
  EXPECT_EQ(report.why_no_origins, "");
  report.checks[0].verdict = Verdict::regressed;
  diagnose(report, {&run, run});
  EXPECT_THAT(report.why_no_origins, HasSubstr("its harness"));
}

TEST(Alarms, OfTailsAreThoseOfTheirMetricsWhateverTheirNames) {
  std::vector<Check> checks;
  for (const char* metric : {"step_time_p99", "wall_time_max", "not_a_time_tail"}) {
    checks.push_back({.budget = {.metric = metric}, .verdict = Verdict::regressed});
  }
  EXPECT_THAT(diagnosis::alarms_in(checks),
              ElementsAre("not_a_time_tail", "step_time", "wall_time"));
}

}  // namespace
}  // namespace perfgate::test
