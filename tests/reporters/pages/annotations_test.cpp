#include "reporters/pages/annotations.hpp"

#include <gmock/gmock.h>

#include "framework/base/text.hpp"
#include "tests/reporters/reports.hpp"

namespace perfgate::test {
namespace {

TEST(Annotations, KeepForeignTextFromEndingAPropertyOrStartingACommand) {
  const Check check{.budget = {.metric = "m", .place = {"a,b.toml", 3}},
                    .verdict = Verdict::invalid,
                    .note = "50%\n::error::x ##[y"};
  EXPECT_EQ(render_annotations({.workloads = {{.suite = "s", .name = "w::x", .checks = {check}}}}),
            "::error file=a%2Cb.toml,line=3,title=s/w%3A%3Ax%3A m invalid::n/a (limit none): 50%25 "
            "::error::x ## [y.\n");
}

TEST(Annotations, AreTenALevelSoThatWarningsDoNotCrowdOutFailures) {
  std::vector<Check> checks(15, {.verdict = Verdict::inconclusive});
  checks.push_back({.verdict = Verdict::regressed});
  checks.push_back({.verdict = Verdict::passed});
  const std::string text = render_annotations({.workloads = {{.checks = checks}}});
  EXPECT_THAT(text, testing::StartsWith("::error "));
  EXPECT_EQ(split(trim(text), '\n').size(), 11U);
}

TEST(Annotations, PutTheMainSiteFirstAndALibrarysOnItsCaller) {
  Report report = test::located_report();
  report.workloads.push_back(report.workloads[0]);
  const std::string text = render_annotations(report);
  EXPECT_THAT(
      split(trim(text), '\n'),
      testing::ElementsAre(
          "::error file=train/log.py,line=41,title=train/mnist regressed::train/log.py:41, changed "
          "here, calls .item() in each step: 31 ms, 94%25 of the slowdown. Keep the sum on the "
          "GPU.",
          testing::StartsWith("::notice file=train/main.py,line=12,"),
          testing::HasSubstr("limit +5%25). train/log.py:41, changed here"), testing::_));
}

TEST(Annotations, AlsoGoOnTheChangedLineThatBearsOnASite) {
  Report report = test::located_report();
  report.workloads[0].findings[0].sites[0].changed = SourceLine{"a,b\n.py", 3};
  EXPECT_THAT(render_annotations(report), testing::HasSubstr("\n::error file=a%2Cb .py,line=3,"));
}

TEST(Annotations, JoinTheManyChecksOfOneBudget) {
  std::vector<Check> checks = test::many_cases(1000, 40);
  checks.push_back(test::check_with(Verdict::over_budget));
  const std::string text = render_annotations({.workloads = {{.name = "w", .checks = checks}}});
  EXPECT_THAT(split(trim(text), '\n'),
              testing::ElementsAre(
                  testing::AllOf(testing::HasSubstr("line=9,title=w%3A 40 kernel_time checks "
                                                    "regressed::case[999] (+110.0%25), "),
                                 testing::EndsWith(" and 30 others.")),
                  testing::HasSubstr("over budget")));
}

}  // namespace
}  // namespace perfgate::test
