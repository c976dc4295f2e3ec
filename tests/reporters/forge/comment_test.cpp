#include "reporters/forge/comment.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "framework/base/text.hpp"
#include "tests/reporters/reports.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/example_report.hpp"

namespace perfgate::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::vector<forge::Section> sections_of(const Report& report, const std::string& gate = "",
                                        std::uint64_t run = 12, const std::string& commit = "") {
  return forge::sections_of(report, {gate, {run, 1}, "https://forge.example/runs/12", commit});
}

std::string comment_on(const Report& report, std::size_t limit = 65'000) {
  return forge::render_comment(sections_of(report), limit);
}

/// `comment` after a job has added `sections`.
std::string with(const std::string& comment, std::vector<forge::Section> sections,
                 std::size_t limit = 65'000) {
  std::ranges::move(forge::sections_in(comment), std::back_inserter(sections));
  return forge::render_comment(forge::surviving(std::move(sections)), limit);
}

Report report_on(const std::string& suite, const std::string& gpu, Verdict verdict) {
  Report report = report_of(check_with(verdict));
  report.workloads[0].suite = suite;
  report.workloads[0].gpu = gpu;
  return report;
}

/// What `xpath` finds in the page that GitHub's own parser makes of `markdown`.
std::string in_page(const std::string& markdown, const std::string& xpath) {
  const Sandbox box;
  box.write("page.md", markdown);
  const std::string found =
      box.sh("(echo '<meta charset=\"utf-8\">'; cmark-gfm --unsafe -e table -e autolink "
             "-e strikethrough page.md) | xmllint --html --xpath '" +
             xpath + "' -")
          .out;
  return std::string(trim(found));
}

TEST(Comment, LeadsWithTheVerdictAndEndsWithWhatToDo) {
  Report report = report_with({example_report().workloads[0], example_report().workloads[1]});
  report.workloads[1].suite_file = "suites/train.toml";
  const std::string text = comment_on(report);
  std::size_t at = 0;
  for (const char* part :
       {"<!-- perfgate -->", "perfgate failed", "2 checks regressed", "waits for data",
        "| **regressed** |", "sgemm", "<details>", "`kernel_count`", "GPU idle while", "</details>",
        "**Differs:**", "<details>", "train/embed", "</details>",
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
  for (std::size_t limit = 1300; limit < whole.size(); limit += 97) {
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
  EXPECT_EQ(forge::sections_in(body).at(0).suite, text);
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
  EXPECT_THAT(comment_on(report), testing::AllOf(HasSubstr("perfgate passed"),
                                                 HasSubstr("none of these checks gates")));
  report.workloads.pop_back();
  EXPECT_THAT(comment_on(report), HasSubstr("perfgate failed"));
}

TEST(Comment, RefusesToFloodAPullRequest) {
  Report report;
  for (int i = 0; i < 51; ++i) {
    report.workloads.push_back({.suite = std::to_string(i)});
  }
  EXPECT_THAT(error_of([&] { sections_of(report); }), HasSubstr("over 50 pairs"));
}

TEST(Comment, LeadsWithTheWorstOfAllJobsAndListsEach) {
  std::string text = with("", sections_of(report_on("train", "l4", Verdict::regressed), "small"));
  text = with(text, sections_of(report_on("train", "h100", Verdict::passed), "large"));
  EXPECT_THAT(in_page(text, "string(//h2)"), HasSubstr("perfgate failed"));
  EXPECT_EQ(in_page(text, "normalize-space((//table)[1])"),
            "Result Suite GPU Gate failed train l4 small passed train h100 large");
  EXPECT_THAT(text, HasSubstr("| **regressed** |"));
  EXPECT_EQ(with(text, {}), text);
  EXPECT_EQ(with(replace_all(text, "\n", "\r\n"), {}), text);
}

TEST(Comment, NeverShowsAnEarlierCommitsResultAsCurrent) {
  const auto job = [](const char* gpu, Verdict verdict, int run) {
    return sections_of(report_on("train", gpu, verdict), gpu, run, "c" + std::to_string(run));
  };
  std::string text = with(with("", job("l4", Verdict::passed, 1)), job("h100", Verdict::passed, 2));
  EXPECT_THAT(text, testing::AllOf(HasSubstr("perfgate passed so far at `c2`"),
                                   HasSubstr("1 passed; 1 not yet reported"),
                                   HasSubstr("| outdated, last run at `c1` | `train` | `l4`")));
  // A job of the earlier commit ends late.
  text = with(text, job("t4", Verdict::regressed, 1));
  EXPECT_THAT(text, testing::AllOf(HasSubstr("2 not yet"), Not(HasSubstr("**regressed**"))));
  text = with(text, job("l4", Verdict::regressed, 2));
  EXPECT_THAT(text, HasSubstr("perfgate failed at `c2`"));
  text = with(with(text, job("l4", Verdict::passed, 3)), job("h100", Verdict::passed, 3));
  EXPECT_THAT(text, testing::AllOf(HasSubstr("perfgate passed at `c3`"), Not(HasSubstr("t4"))));
}

TEST(Comment, KeepsTwoGatesApartOnOneSuiteAndGpu) {
  const std::string text = with("", sections_of(report_on("s", "host", Verdict::regressed), "a"));
  EXPECT_THAT(with(text, sections_of(report_on("s", "host", Verdict::passed), "b")),
              HasSubstr("1 failed; 1 passed"));
}

TEST(Comment, SharesItsRoomAmongJobsAndLeavesNoFoldOpen) {
  Report large = example_report();
  large.workloads.resize(60, large.workloads[1]);
  std::string text;
  for (int job = 1; job <= 8; ++job) {
    text = with(text, sections_of(large, std::to_string(job)), 30'000);
    EXPECT_LE(text.size(), 30'000);
    EXPECT_GT(text.size(), 25'000);
  }
  EXPECT_THAT(text, HasSubstr("Cut to fit"));
  EXPECT_EQ(in_page(text, "count(/html/body/h2)"), "9");
  for (const forge::Section& section : forge::sections_in(text)) {
    EXPECT_THAT(section.body, HasSubstr("waits for data"));
  }
}

TEST(Comment, ShowsAnyNameAsItIsInItsOwnCell) {
  std::vector<std::string> names{"a|b",
                                 "a\\|b",
                                 "a\\\\|b\\",
                                 "`",
                                 "``a` | `b",
                                 "a\n\n# b",
                                 "<!--",
                                 "--> <b>",
                                 "\n<!-- perfgate end -->",
                                 "</td></table><img src=x>",
                                 "@all *a* ~~b~~ [c](d) &amp; www.a.example",
                                 std::string(64, '`') + " @all <b>"};
  std::mt19937 chance(1);  // NOLINT(cert-*): seeded, so that a failure repeats.
  const std::string_view letters = "|`\\<>@*_[]()&#!-~$ \nab";
  while (names.size() < 24) {
    std::string& name = names.emplace_back("a");
    std::generate_n(std::back_inserter(name), 12,
                    [&] { return letters[chance() % letters.size()]; });
  }
  const std::string structure =
      R"(concat(count(//td), " ", count(//h2 | //h3), " ", count(//details), " ", count(//li), " ",
                count(//a | //img | //b | //del | //h1), " ",
                count(//text()[contains(., "@") and not(ancestor::code)])))";
  const auto comment_with = [](const std::string& name) {
    Report report = report_full_of(name);
    report.workloads.resize(2);
    report.workloads[0].suite = report.workloads[1].suite = name;
    report.skipped = {{name, name, name}};
    return with(with("", sections_of(report, name)), sections_of(report, name + "2"));
  };
  const std::string usual = in_page(comment_with("plain"), structure);
  ASSERT_THAT(usual, testing::MatchesRegex("[1-9].* 0"));
  for (const std::string& name : names) {
    const std::string text = comment_with(name);
    EXPECT_EQ(in_page(text, structure), usual) << text;
    EXPECT_EQ(replace_all(in_page(text, "string(//td[2]/code)"), " ", ""),
              replace_all(one_line(name), " ", ""));
  }
  EXPECT_EQ(in_page(comment_with(std::string(100, '`') + " @all <b>"), structure), usual);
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
