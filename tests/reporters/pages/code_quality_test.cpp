#include "reporters/pages/code_quality.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/reporters/reports.hpp"

namespace perfgate {
namespace {

nlohmann::json issues_of(const Report& report) {
  return nlohmann::json::parse(render_code_quality(report));
}

TEST(CodeQuality, PutsEachSiteOnTheUsersLineAndNothingOnNoFile) {
  nlohmann::json issues = issues_of(test::located_report());
  ASSERT_EQ(issues.size(), 2U);
  EXPECT_NE(issues[0].at("fingerprint"), issues[1].at("fingerprint"));
  issues[0].erase("fingerprint");
  EXPECT_EQ(issues[0], nlohmann::json::parse(R"json({
    "check_name": "perfgate/added_sync", "severity": "major",
    "description": "train/mnist regressed: train/log.py:41, changed here, calls .item() in each step: 31 ms, 94% of the slowdown. Keep the sum on the GPU.",
    "location": {"path": "train/log.py", "lines": {"begin": 41}}})json"));
  EXPECT_EQ(issues[1].at("location").at("path"), "train/main.py");
  EXPECT_EQ(issues[1].at("severity"), "info");
  EXPECT_EQ(render_code_quality(test::report_of(test::check_with(Verdict::passed))), "[]\n");
}

TEST(CodeQuality, KnowsAnIssueAgainAfterItsLineMovesButTellsLikeLinesApart) {
  Report report = test::located_report();
  const nlohmann::json before = issues_of(report).at(0).at("fingerprint");
  std::vector<Site>& sites = report.workloads[0].findings[0].sites;
  sites[1] = sites[0];
  sites[0].line = 50;
  sites[0].summary = "takes longer";
  EXPECT_EQ(issues_of(report).at(0).at("fingerprint"), before);
  EXPECT_NE(issues_of(report).at(1).at("fingerprint"), before);
}

TEST(CodeQuality, IsValidAndInertWhateverASiteHolds) {
  for (const std::string& text : test::awkward_texts()) {
    Report report = test::located_report();
    Finding& finding = report.workloads[0].findings[0];
    finding.rule = finding.next_step = finding.sites[0].summary = text;
    finding.sites[0].file = "f" + text;
    EXPECT_EQ(issues_of(report).size(), 2U);
    EXPECT_TRUE(test::only_shows(render_code_quality(report))) << text;
  }
}

}  // namespace
}  // namespace perfgate
