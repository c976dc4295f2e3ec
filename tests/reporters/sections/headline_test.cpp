#include "reporters/sections/headline.hpp"

#include <gmock/gmock.h>

#include "tests/reporters/reports.hpp"

namespace perfgate {
namespace {

std::string headline_of(const Report& report) {
  const doc::Banner top = headline(report);
  return top.word + ": " + top.sentence();
}

TEST(Headline, CountsTheChecksAndNamesTheFirstWorkloads) {
  const Check slow = test::check_with(Verdict::regressed);
  const Check fine = test::check_with(Verdict::passed);
  Report report =
      test::report_with({test::workload_with("a", {slow, slow, fine}),
                         test::workload_with("b", {fine}), test::workload_with("c", {slow})});
  EXPECT_EQ(headline_of(report), "failed: 3 checks regressed in train/a and train/c");

  report.workloads.push_back(test::workload_with("d", {slow}));
  report.workloads.push_back(test::workload_with("e", {slow}));
  EXPECT_EQ(headline_of(report),
            "failed: 5 checks regressed in train/a, train/c and 2 other workloads");
}

TEST(Headline, FailsOnAnInconclusiveCheckOnlyIfStrict) {
  Report report = test::report_of(test::check_with(Verdict::inconclusive));
  EXPECT_EQ(headline_of(report), "passed: 1 check is inconclusive in train/mnist");
  EXPECT_EQ(headline(report).tone, Tone::warning);
  report.strict = true;
  EXPECT_EQ(headline_of(report), "failed: 1 check is inconclusive in train/mnist (--strict)");
}

TEST(Headline, SaysWhenNothingWasChecked) {
  EXPECT_EQ(headline_of(test::report_with({})),
            "failed: nothing was checked, because no workload ran");
  EXPECT_EQ(headline_of(test::report_of(test::report_only(test::check_with(Verdict::passed)))),
            "failed: nothing was checked, because no budget gates");
}

TEST(Headline, MentionsAReportOnlyRegressionWithoutFailing) {
  const Report report = test::report_with(
      {test::workload_with("a", {test::check_with(Verdict::passed),
                                 test::report_only(test::check_with(Verdict::regressed))})});
  EXPECT_EQ(headline_of(report),
            "passed: 1 check passed in train/a; 1 report-only check regressed in train/a");
}

TEST(Headline, NamesTheGpuOfAWorkloadThatRanOnSeveral) {
  Report report = test::report_of(test::check_with(Verdict::regressed));
  report.workloads.push_back(test::workload_with("mnist", {test::check_with(Verdict::passed)}));
  report.workloads.back().gpu = "other-gpu";
  EXPECT_EQ(headline_of(report), "failed: 1 check regressed in train/mnist on example-gpu");
}

TEST(Headline, IsUndecidedWhenAnEstimateIsBeyondItsLimit) {
  Check check = test::check_with(Verdict::inconclusive);
  check.undecided = Undecided::beyond_limit;
  EXPECT_EQ(headline_of(test::report_of(check)),
            "undecided: 1 check may be beyond the limit in train/mnist");
}

}  // namespace
}  // namespace perfgate
