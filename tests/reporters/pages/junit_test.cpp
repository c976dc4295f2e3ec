#include "reporters/pages/junit.hpp"

#include <gmock/gmock.h>
#include <pugixml.hpp>

#include <string>
#include <utility>
#include <vector>

#include "framework/system/atomic_file.hpp"
#include "framework/system/process.hpp"
#include "tests/reporters/reports.hpp"
#include "tests/support/files.hpp"

namespace perfgate {
namespace {

/// The name of each element, or the value of each attribute, that `path` selects.
std::vector<std::string> junit_query(const Report& report, const char* path) {
  pugi::xml_document document;
  EXPECT_TRUE(document.load_string(render_junit(report).c_str()));
  std::vector<std::string> found;
  for (const pugi::xpath_node& match : document.select_nodes(path)) {
    found.emplace_back(match.attribute() ? match.attribute().value() : match.node().name());
  }
  return found;
}

std::vector<std::string> junit_results(const Report& report) {
  return junit_query(report, "//testcase/*");
}

TEST(Junit, GivesEachVerdictItsResult) {
  for (const auto& [verdict, element] : {std::pair{Verdict::passed, "system-out"},
                                         {Verdict::improved, "system-out"},
                                         {Verdict::inconclusive, "skipped"},
                                         {Verdict::no_baseline, "error"},
                                         {Verdict::over_budget, "failure"},
                                         {Verdict::regressed, "failure"},
                                         {Verdict::invalid, "error"}}) {
    EXPECT_THAT(junit_results(test::report_of(test::check_with(verdict))),
                testing::ElementsAre(element));
  }
}

TEST(Junit, MakesAnInconclusiveCheckAnErrorIfStrict) {
  Report report = test::report_of(test::check_with(Verdict::inconclusive));
  report.strict = true;
  EXPECT_THAT(junit_results(report), testing::ElementsAre("error"));
}

TEST(Junit, NeverFailsAReportOnlyCheck) {
  for (const Verdict verdict : {Verdict::inconclusive, Verdict::regressed, Verdict::invalid}) {
    Report report = test::report_with({test::workload_with(
        "a", {test::check_with(Verdict::passed), test::report_only(test::check_with(verdict))})});
    report.strict = true;
    EXPECT_THAT(junit_results(report), testing::ElementsAre("system-out", "skipped"));
  }
}

TEST(Junit, ShowsAnErrorIfNothingWasChecked) {
  EXPECT_THAT(junit_results(test::report_with({})), testing::ElementsAre("error"));
  EXPECT_THAT(junit_results(test::report_with({test::workload_with("a", {})})),
              testing::ElementsAre("error", "skipped"));
}

TEST(Junit, GivesEveryCaseItsOwnName) {
  const Check check = test::check_with(Verdict::passed);
  const Report report = test::report_with(
      {test::workload_with("a b", {check, check}), test::workload_with("a\nb", {check})});
  EXPECT_THAT(junit_query(report, "//testcase/@name"),
              testing::ElementsAre("train/a b: kernel_time", "train/a b: kernel_time (2)",
                                   "train/a b (2): kernel_time"));
}

TEST(Junit, OnlyShowsForeignText) {
  for (const std::string& text : test::awkward_texts()) {
    const Report report = test::report_full_of(text);
    EXPECT_TRUE(test::only_shows(render_junit(report))) << render_junit(report);
    EXPECT_EQ(junit_query(report, "//*"), junit_query(test::report_full_of("plain"), "//*"));
  }
}

TEST(Junit, IsValidForJenkins) {
  const auto schema = test::corpus_file("junit/junit-10.xsd");
  if (!schema || !ask_program({"xmllint", "--version"}).output) {
    GTEST_SKIP() << "needs xmllint, and junit/junit-10.xsd in the corpus";
  }
  std::vector<Report> reports{test::example_report(), test::report_with({})};
  for (const std::string& text : test::awkward_texts()) {
    reports.push_back(test::report_full_of(text));
  }
  const TemporaryFolder folder;
  const Path file = folder.path() / "junit.xml";
  for (const Report& report : reports) {
    write_file(file, render_junit(report));
    EXPECT_TRUE(ask_program({"xmllint", "--noout", "--schema", *schema, file}).output)
        << read_file(file);
  }
}

}  // namespace
}  // namespace perfgate
