#include <gmock/gmock.h>

#include <span>

#include "reporters/pages/baselines.hpp"
#include "reporters/pages/report.hpp"
#include "tests/reporters/reports.hpp"

namespace perfgate {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

Report report_on_cases(std::vector<Check> checks) {
  return test::report_with({test::workload_with("cases", std::move(checks))});
}

TEST(ManyChecks, ShowTheFailingByNameTheWorstFirstAndCountTheRest) {
  std::vector<Check> checks = test::many_cases(1000, 3);
  checks.push_back(test::check_with(Verdict::passed));
  const std::string text = render_console(report_on_cases(checks), Colour::off);
  EXPECT_THAT(text, testing::StartsWith("FAILED  3 checks regressed in train/cases"));
  EXPECT_THAT(text,
              ContainsRegex(R"(case\[999\].*case\[998\].*case\[997\].*passed +kernel_time )"));
  EXPECT_THAT(text, AllOf(HasSubstr("passed  997 more checks\n"), Not(HasSubstr("case[0]"))));
  EXPECT_LT(split(text, '\n').size(), 20U);
}

TEST(ManyChecks, ThatFailAreNamedBeyondTheRowsAndThenCounted) {
  const std::string text = render_markdown(report_on_cases(test::many_cases(1000, 900)));
  EXPECT_THAT(text, AllOf(HasSubstr("900 checks regressed"), HasSubstr("benchmark:case[980]` |"),
                          HasSubstr("880 more checks of `kernel_time`: `case[979]` (+109.8%), "),
                          HasSubstr("`case[880]` (+108.8%) and 780 others\n"),
                          HasSubstr("**Passed:** 100 checks\n")));
  EXPECT_LT(text.size(), 10'000U);
}

TEST(ManyChecks, OfOneVerdictDoNotCrowdOutAnotherOrRepeatTheirNote) {
  std::vector<Check> checks = test::many_cases(1000, 1);
  for (Check& check : std::span(checks).first(500)) {
    check.verdict = Verdict::invalid;
    check.note = "it crashed";
  }
  const std::string text = render_console(report_on_cases(checks), Colour::off);
  EXPECT_THAT(text, AllOf(HasSubstr("case[999]"), HasSubstr("it crashed (also for the next 19)")));
  EXPECT_EQ(text.find("it crashed"), text.rfind("it crashed"));
}

TEST(ManyChecks, AreAllOnThePage) {
  EXPECT_THAT(render_html(report_on_cases(test::many_cases(1000, 3))),
              AllOf(HasSubstr("All 1000 checks"), HasSubstr("case[0]")));
}

TEST(ManyChecks, OfABlessingAreThoseThatMovedTheMostAndACount) {
  const Blessing blessing{"w.json", test::workload_with("cases", test::many_cases(1000, 3))};
  const std::string text = to_terminal(doc::blessing_page({&blessing, 1}), Colour::off);
  EXPECT_THAT(text, AllOf(HasSubstr("case[999]"), HasSubstr("and 976 more figures\n")));
  EXPECT_LT(split(text, '\n').size(), 30U);
}

}  // namespace
}  // namespace perfgate
