#include "reporters/pages/report.hpp"

#include <gmock/gmock.h>

#include "tests/reporters/reports.hpp"
#include "tests/support/files.hpp"

namespace perfgate {
namespace {

TEST(Console, MatchesItsGoldenFile) {
  test::expect_golden("report.txt", render_console(test::example_report(), Colour::off));
}

TEST(Console, FitsTheExampleInAHundredColumns) {
  const std::string output = render_console(test::example_report(), Colour::off);
  for (const std::string_view line : split(output, '\n')) {
    EXPECT_LE(display_width(line), 100U) << line;
  }
}

TEST(Console, ColourAddsOnlyEscapeCodes) {
  const std::string coloured = render_console(test::example_report(), Colour::on);
  EXPECT_THAT(coloured, testing::StartsWith("\x1b[1;31mFAILED\x1b[0m"));
  EXPECT_EQ(printable(coloured), render_console(test::example_report(), Colour::off));
}

TEST(Console, DoesNotCallAWorkloadPassedIfNoCheckGates) {
  const Report report = test::report_of(test::report_only(test::check_with(Verdict::regressed)));
  EXPECT_THAT(render_console(report, Colour::off), testing::HasSubstr("train/mnist  not checked"));
}

TEST(Console, OnlyShowsForeignText) {
  for (const std::string& text : test::awkward_texts()) {
    const std::string output = render_console(test::report_full_of(text), Colour::off);
    EXPECT_TRUE(test::only_shows(output)) << output;
  }
}

TEST(Markdown, FoldsOnlyWorkloadsThatPassed) {
  for (const Verdict verdict : {Verdict::passed, Verdict::inconclusive, Verdict::regressed}) {
    const std::string text = render_markdown(test::report_of(test::check_with(verdict)));
    EXPECT_EQ(text.find("<details>") != std::string::npos, verdict == Verdict::passed) << text;
  }
}

TEST(Markdown, StartsNoLineWithACommand) {
  for (const std::string& text : test::awkward_texts()) {
    const std::string output = render_markdown(test::report_full_of(text));
    EXPECT_TRUE(test::only_shows(output)) << output;
    EXPECT_THAT(output, testing::Not(testing::ContainsRegex("\n *(- )?/")));
  }
}

TEST(Markdown, PutsEveryForeignFieldInCode) {
  std::string output = render_markdown(test::report_full_of("@name"));
  for (const std::string_view inert :
       {"`@name`", "<code>@name</code>", "`@name kernel:@name`", "`@name range:@name`",
        "`@name-dirty`", "```text\n| @name\n```"}) {
    EXPECT_THAT(output, testing::HasSubstr(inert));
    output = replace_all(output, inert, "");
  }
  EXPECT_THAT(output, testing::Not(testing::HasSubstr("@")));
}

TEST(Markdown, KeepsAPipeInItsCell) {
  EXPECT_THAT(render_markdown(test::report_full_of("a|b")),
              testing::AllOf(testing::HasSubstr("| slower | `a\\|b` |"),
                             testing::HasSubstr("| passed | `a\\|b` |"),
                             testing::HasSubstr("\n- `a|b`: `a|b`\n")));
}

TEST(StepSummary, IsCutToWhatGitHubTakesAndKeepsWhatFailed) {
  WorkloadReport noisy = test::workload_with("fine", {test::check_with(Verdict::passed)});
  noisy.notes = {std::string(4000, 'x')};
  std::vector<WorkloadReport> workloads(400, noisy);
  workloads.push_back(test::workload_with("slow", {test::check_with(Verdict::regressed)}));
  const std::string text = render_step_summary(test::report_with(workloads));
  EXPECT_LT(text.size(), 1U << 20U);
  EXPECT_THAT(text, testing::HasSubstr("| **regressed** | `kernel_time` |"));
  EXPECT_THAT(text, testing::HasSubstr("x\n\n</details>\n\n<details>"));
  EXPECT_THAT(text, testing::EndsWith("`report.md` in the run's output has everything._\n"));
}

}  // namespace
}  // namespace perfgate
