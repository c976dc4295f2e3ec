#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

/// The branch `trunk` has a baseline, and the tree has since become half as slow again.
class PullRequest : public RecordedTest {
 protected:
  void SetUp() override {
    ASSERT_THAT(box.sh("perfgate bless s.toml && git init -q -b trunk && git add s.toml baselines "
                       "w && git commit -qm c"),
                Exits(0));
    record_times("w", {149, 150, 150, 151});
  }

  void expect_gate(const std::string& flags, int code, const std::string& note) const {
    EXPECT_THAT(box.sh("perfgate run s.toml --baselines-from trunk " + flags), Exits(code));
    EXPECT_THAT(box.workload().at("notes").dump(), HasSubstr(note));
  }
};

TEST_F(PullRequest, CannotBlessItsWayThroughUntilThatIsAccepted) {
  ASSERT_THAT(box.sh("perfgate bless s.toml --reason 'A larger batch'"), Exits(0));
  expect_gate("", 1, "replaces its baseline. Until");
  expect_gate("--accept-changes", 0, "replaces its baseline. That was accepted");
  EXPECT_THAT(box.workload().at("notes").dump(),
              testing::ContainsRegex("moves kernel_time from 100 .* to 150 .*is: A larger batch"));
}

TEST_F(PullRequest, CannotHideTheBaselinesOfTheBaseBehindALink) {
  ASSERT_THAT(box.sh("mv baselines moved && ln -s moved baselines && perfgate bless s.toml"),
              Exits(0));
  expect_gate("", 1, "replaces its baseline. Until");
  expect_gate("--baselines baselines/", 1, "replaces its baseline. Until");
}

TEST_F(PullRequest, CannotLoosenOrDropItsBudgets) {
  box.write("s.toml", recorded("w", "{ max_increase = '90%' }"));
  expect_gate("", 1, "kernel_time from +5% to +90%");
  EXPECT_EQ(box.check("kernel_time").at("budget").at("file"), "s.toml");
  expect_gate("--accept-changes", 0, "kernel_time from +5% to +90%");
  box.write("s.toml", recorded("w", "{ max_increase = '5%', gate = false }"));
  expect_gate("", 1, "to +5% (report only)");
}

TEST_F(PullRequest, StillFailsIfItIsAcceptedButNotBlessed) {
  EXPECT_THAT(box.sh("perfgate run s.toml --baselines-from trunk --accept-changes"), Exits(1));
}

TEST_F(PullRequest, BringsItsOwnBaselineForANewWorkloadAndIsSeenToRemoveOne) {
  box.sh("mv w renamed");
  box.write("s.toml", recorded("renamed"));
  expect_gate("", 4, "removes s/w from the gate");
  ASSERT_THAT(box.sh("perfgate bless"), Exits(0));
  expect_gate("", 0, "this change's own counts");
}

TEST_F(PullRequest, GetsAnAnnotationOnItsBudgetAndAStepSummaryInActions) {
  box.write("summary", "earlier\n");
  const Outcome outcome =
      box.sh("cd w; GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=../summary perfgate run ../s.toml");
  EXPECT_THAT(outcome.out, HasSubstr("\n::error file=s.toml,line=4,title=s/w%3A kernel_time "
                                     "regressed::100 µs -> 150 µs, +50.0%25"));
  EXPECT_EQ(box.read("summary"), "earlier\n" + box.read("w/perfgate-out/report.md") + "\n");
  EXPECT_THAT(box.sh("perfgate run s.toml").out, Not(HasSubstr("::error")));
}

TEST_F(PullRequest, GetsACodeQualityIssueOnItsBudgetFromAnyFolder) {
  box.sh("cd w; perfgate run ../s.toml");
  EXPECT_EQ(box.json("w/perfgate-out/perfgate-code-quality.json").at(0).at("location").dump(),
            R"({"lines":{"begin":4},"path":"s.toml"})");
}

TEST_F(PullRequest, IsAnnotatedOnItsOwnLineThoughTheBaseMovedItAndLinkedToTheMerge) {
  ASSERT_THAT(box.sh(R"(seq 20 > log.py && git add . && git commit -qm log &&
      git checkout -qb change && sed -i 15s/.*/slow/ log.py && git commit -qam slow &&
      git checkout -q trunk && sed -i -e '1i a\nb\nc' -e 5d log.py && git commit -qam moved &&
      git merge -q --no-edit change)"),
              Exits(0));
  box.sh("perfgate run s.toml --out part");
  nlohmann::json report = box.json("part/report.json");
  report["workloads"][0]["findings"][0]["sites"] = {{{"file", "log.py"}, {"line", 17}}};
  box.write("part/report.json", report.dump());
  EXPECT_THAT(box.sh("GITHUB_ACTIONS=true GITHUB_EVENT_NAME=pull_request GITHUB_REPOSITORY=a/b "
                     "GITHUB_SHA=$(git rev-parse HEAD) GITHUB_STEP_SUMMARY=summary "
                     "perfgate merge part")
                  .out,
              HasSubstr("\n::error file=log.py,line=15,"));
  EXPECT_THAT(box.read("summary"),
              HasSubstr("/a/b/blob/" + report["revision"].value("commit", "") + "/log.py#L17)"));
}

using Tokens = LiveTest;

TEST_F(Tokens, ReachAWorkloadOnlyIfItsSuiteHandsThemOn) {
  host_suite(
      "command = 'echo \"[$GITHUB_TOKEN$CI_JOB_TOKEN]\" > seen'\nruns = 1\nenv.CI_JOB_TOKEN = "
      "'${CI_JOB_TOKEN}'");
  ASSERT_THAT(box.sh("GITHUB_TOKEN=hub CI_JOB_TOKEN=lab perfgate run s.toml"), Exits(0));
  EXPECT_EQ(box.read("seen"), "[lab]\n");
}

}  // namespace
}  // namespace perfgate::test
