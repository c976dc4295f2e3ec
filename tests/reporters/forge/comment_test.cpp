#include "reporters/forge/comment.hpp"

#include <gmock/gmock.h>

#include "framework/base/text.hpp"
#include "tests/reporters/reports.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/example_report.hpp"

namespace perfgate::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string comment_on(const Report& report, std::size_t limit = 65'000) {
  return forge::render_comment(forge::subjects_of(report).at(0),
                               {{12, 1}, "https://forge.example/runs/12"}, limit);
}

TEST(Comment, LeadsWithTheVerdictAndEndsWithWhatToDo) {
  Report report = report_with({example_report().workloads[0], example_report().workloads[1]});
  report.workloads[1].suite_file = "suites/train.toml";
  const std::string text = comment_on(report);
  std::size_t at = 0;
  for (const char* part :
       {"<!-- perfgate train example-gpu 12 1 -->", "perfgate failed", "2 checks regressed",
        "waits for data", "| **regressed** |", "sgemm", "<details>", "`kernel_count`",
        "GPU idle while", "</details>", "**Differs:**", "<details>", "train/embed", "</details>",
        "`perfgate run suites/train.toml --only mnist`", "`perfgate bless suites/train.toml`",
        "`--accept-changes`", "<https://forge.example/runs/12>"}) {
    at = text.find(part, at);
    ASSERT_NE(at, std::string::npos) << part << " in\n" << text;
  }
}

TEST(Comment, GivesACommandThatWorksWithoutBudgetsAndForALongName) {
  Report report = report_with({example_report().workloads[1], example_report().workloads[0]});
  report.workloads[0].suite_file = "bench/my suite.toml";
  report.workloads[0].name = std::string(130, 'n');
  report.baselines_from = "main";
  EXPECT_THAT(comment_on(report), HasSubstr("`perfgate run 'bench/my suite.toml' --only '" +
                                            std::string(119, 'n') + "*' --baselines-from main`"));
}

TEST(Comment, ShowsAPassingWorkloadsNotesOnceAndUnfolded) {
  WorkloadReport workload = example_report().workloads[0];
  workload.notes = {"This change loosens its own budget."};
  workload.differences = {{"driver", "1", "2"}};
  const std::string text = comment_on(report_with(std::vector(5, workload)));
  const std::string unfolded = text.substr(0, text.find("<details>"));
  EXPECT_THAT(unfolded, HasSubstr("own budget. (`embed`, `embed`, `embed` and 2 more)"));
  EXPECT_THAT(unfolded, HasSubstr("driver: `1`"));
  EXPECT_EQ(text.find("loosens"), text.rfind("loosens"));
}

TEST(Comment, LeavesOutTheLeastImportantFirstAndSaysSo) {
  const std::string whole = comment_on(example_report());
  EXPECT_EQ(comment_on(example_report(), whole.size()), whole);
  for (std::size_t limit = 1000; limit < whole.size(); limit += 97) {
    const std::string text = comment_on(example_report(), limit);
    EXPECT_LE(text.size(), limit);
    EXPECT_THAT(text, testing::AllOf(HasSubstr("Left out"), HasSubstr("To accept the change")));
    EXPECT_EQ(replace_all(text, "<details>", "").size(),
              replace_all(text, "</details>", "<").size());
    bool dropped = false;
    for (const char* part : {"only 3 runs", "waits for data", "`gpu_idle_fraction`", "sgemm",
                             "train/embed", "GPU idle while"}) {
      const bool shown = text.find(part) != std::string::npos;
      EXPECT_FALSE(shown && dropped) << part << " in " << limit;
      dropped = dropped || !shown;
    }
  }
}

TEST(Comment, FitsWhateverTheReportHolds) {
  Report report = example_report();
  report.workloads.resize(400, report.workloads[1]);
  const std::string huge(100'000, '`');
  report.workloads[3].name = report.workloads[3].problem->remedy = huge;
  report.workloads[1].checks[2].budget.place.file = huge;
  report.workloads[0].notes = {"Its budget changed " + huge};
  const std::string text = comment_on(report);
  EXPECT_LE(text.size(), 65'000);
  EXPECT_GT(text.size(), 64'000);
  EXPECT_THAT(text, HasSubstr("Its budget changed"));
}

TEST(Comment, KeepsForeignTextInert) {
  const std::string text = "x -->\n/merge @all <b>";
  Report report = report_with({example_report().workloads[1], example_report().workloads[1]});
  for (WorkloadReport& workload : report.workloads) {
    workload.suite = workload.name = workload.gpu = workload.suite_file = text;
    workload.notes = {text};
  }
  const std::string body = comment_on(report);
  EXPECT_EQ(forge::find_marker(body)->suite, "x%20--%3E%0A%2Fmerge%20%40all%20%3Cb%3E");
  EXPECT_THAT(body, HasSubstr("`perfgate run 'x --> /merge @all <b>' --only 'x --> /merge"));
  for (const std::string_view line : split(body, '\n')) {
    EXPECT_FALSE(line.starts_with('/'));
    const std::vector<std::string_view> spans = split(line, '`');
    for (std::size_t i = 0; i < spans.size() && !line.starts_with("<summary>"); i += 2) {
      EXPECT_THAT(std::string(spans[i]), Not(testing::ContainsRegex("@|<b>")));
    }
  }
}

TEST(Comment, DoesNotFailAPartOfAPassingRunForGatingNothing) {
  Report report = report_with({example_report().workloads[4], example_report().workloads[0]});
  report.workloads[0].gpu = "host";
  report.workloads[0].checks[0].budget.gate = false;
  EXPECT_THAT(comment_on(report), HasSubstr("none of these checks gates"));
  report.workloads.pop_back();
  EXPECT_THAT(comment_on(report), HasSubstr("perfgate failed"));
}

TEST(Comment, RefusesToFloodAPullRequest) {
  Report report;
  for (int i = 0; i < 51; ++i) {
    report.workloads.push_back({.suite = std::to_string(i)});
  }
  EXPECT_THAT(error_of([&] { forge::subjects_of(report); }), HasSubstr("over 50 comments"));
}

TEST(Comment, OnAThousandCasesIsShortAndCountsThoseThatPassedUnfolded) {
  const std::string text = comment_on(report_with({workload_with("w", many_cases(1000, 30))}));
  EXPECT_LT(text.size(), 5000);
  EXPECT_THAT(text, testing::AllOf(HasSubstr("30 checks regressed"), HasSubstr("case[970]"),
                                   HasSubstr("**Passed:** 970 checks"), Not(HasSubstr("<details>")),
                                   Not(HasSubstr("Left out"))));
}

}  // namespace
}  // namespace perfgate::test
