#include <gmock/gmock.h>

#include <algorithm>

#include "framework/formats/report_json.hpp"
#include "tests/reporters/reports.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/example_report.hpp"

namespace perfgate::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

/// The real program in a job of the forge in forge_server.py.
class Posting : public testing::Test {
 protected:
  Posting() { report(example_report()); }

  void report(const Report& report) const { box.write("report.json", format_report(report)); }
  void given(const json& state) const { box.write("forge.json", state.dump()); }
  void fault(const char* text) const { given({{"faults", json::array({json::parse(text)})}}); }

  Outcome comment(const std::string& variables = "", const std::string& flags = "--pr 7") const {
    return box.sh("python3 \"$SOURCE/tests/reporters/forge/forge_server.py\" " + platform +
                  " env " + variables + " perfgate comment report.json " + flags);
  }

  json comments() const { return box.json("forge.json").at("comments"); }
  std::string body(int index) const { return comments().at(index).at("body"); }
  std::ptrdiff_t requests(const char* method) const {
    const json all = box.json("forge.json").at("requests");
    return std::count(all.begin(), all.end(), method);
  }

  Sandbox box;
  std::string platform = "github";
};

class PostingOn : public Posting, public testing::WithParamInterface<std::string> {
 protected:
  PostingOn() { platform = GetParam(); }

  std::string me() const { return platform == "github" ? "github-actions[bot]" : "project_5_bot"; }
  static std::string run(const std::string& id, const std::string& attempt = "1") {
    return "GITHUB_RUN_ID=" + id + " CI_PIPELINE_ID=" + id + " GITHUB_RUN_ATTEMPT=" + attempt +
           " CI_JOB_ID=" + attempt;
  }
};
INSTANTIATE_TEST_SUITE_P(Forges, PostingOn, testing::Values("github", "gitlab"));

Report one_pass() {
  return report_with({example_report().workloads[0]});
}

TEST_P(PostingOn, KeepsOneCommentForAllSuitesAndGpus) {
  Report three = example_report();
  three.workloads[0].gpu = "other-gpu";
  three.workloads[2].suite = "serve";
  report(three);
  ASSERT_EQ(comment(run("9")).code, 0);
  EXPECT_THAT(body(0), HasSubstr("| **failed** | `train` | `example-gpu` |"));
  report(one_pass());
  EXPECT_THAT(comment(run("10")).err, HasSubstr("updated"));
  EXPECT_EQ(comments().size(), 1);
  EXPECT_THAT(body(0), testing::AllOf(HasSubstr("| passed | `train` | `example-gpu` |"),
                                      HasSubstr("`other-gpu`"), HasSubstr("`serve`")));
}

TEST_F(Posting, LosesNoResultOfJobsThatWriteAtOnce) {
  report(one_pass());
  box.write("jobs.sh", R"(for job in a b c d; do perfgate comment report.json --pr 7 --gate $1$job &
                          done; wait)");
  json all = json::array();
  // They first race to make the comment, and then to add to it.
  for (const auto& [wave, summary] : {std::pair("x", "4 passed."), {"y", "8 passed."}}) {
    given({{"together", 4}, {"comments", all}});
    const Outcome outcome =
        box.sh("python3 \"$SOURCE/tests/reporters/forge/forge_server.py\" " + platform + " env " +
               "GITHUB_RUN_ID=9 PERFGATE_COMMENT_WAIT_MS=1000 sh jobs.sh " + wave);
    all = comments();
    ASSERT_EQ(all.size(), 1) << outcome;
    EXPECT_THAT(body(0), HasSubstr(summary)) << outcome;
  }
}

TEST_P(PostingOn, LinksASiteToItsLineInTheJobsOwnProject) {
  report(located_report());
  ASSERT_EQ(comment("CI_PROJECT_URL=https://forge.example/acme/net").code, 0);
  EXPECT_THAT(body(0), HasSubstr((platform == "github" ? "/acme/net/blob/" : "/acme/net/-/blob/") +
                                 located_report().revision.commit + "/train/log.py#L41)"));
}

TEST_P(PostingOn, FindsItsOwnByMarkerAndAuthorAcrossPages) {
  const std::string marked = "<!-- perfgate train example-gpu 1 1 -->\nold";
  json all = json::array();
  for (int id = 0; id < 70; ++id) {
    all.push_back({{"id", id}, {"author", "someone"}, {"body", marked}});
  }
  all[3] = {{"id", 3}, {"author", me()}, {"body", "> " + marked}};
  all[42]["author"] = all[66]["author"] = me();
  given({{"comments", all}});
  ASSERT_EQ(comment(run("2")).code, 0);
  EXPECT_THAT(body(42), HasSubstr("perfgate failed"));
  all[42]["body"] = body(42);
  all.erase(66);
  EXPECT_EQ(comments(), all);
}

TEST_P(PostingOn, NeverPutsAnOlderRunOverANewer) {
  ASSERT_EQ(comment(run("10", "2")).code, 0);
  const std::string newer = body(0);
  report(one_pass());
  for (const std::string& older : {run("9", "3"), run("10", "1")}) {
    const Outcome outcome = comment(older);
    EXPECT_EQ(outcome.code, 0);
    EXPECT_THAT(outcome.err, HasSubstr("kept a newer run's results"));
    EXPECT_EQ(body(0), newer);
  }
  ASSERT_EQ(comment().code, 0);
  EXPECT_THAT(body(0), testing::AllOf(HasSubstr(R"("run":"10")"), HasSubstr("perfgate passed")));
}

TEST_P(PostingOn, DropsACrashOnceTheGpuIsKnown) {
  Report crash = report_with({example_report().workloads[3]});
  crash.workloads[0].gpu = "unknown";
  report(crash);
  ASSERT_EQ(comment(run("1")).code, 0);
  report(one_pass());
  ASSERT_EQ(comment(run("1", "2") + " GITHUB_JOB=other CI_JOB_NAME=other").code, 0);
  EXPECT_THAT(body(0), HasSubstr("perfgate failed"));
  ASSERT_EQ(comment(run("1", "3")).code, 0);
  EXPECT_THAT(body(0), HasSubstr("perfgate passed"));
}

TEST_F(Posting, KeepsAVerdictOfAWorkloadThatNamesNoGpu) {
  Report benchmark = one_pass();
  benchmark.workloads[0].gpu = "unknown";
  report(benchmark);
  ASSERT_EQ(comment("GITHUB_RUN_ID=1").code, 0);
  report(one_pass());
  ASSERT_EQ(comment("GITHUB_RUN_ID=2").code, 0);
  EXPECT_THAT(body(0), HasSubstr("2 passed"));
}

TEST_P(PostingOn, RetriesARateLimitABoundedNumberOfTimes) {
  fault(R"({"method": "POST", "status": 429, "times": 3, "headers": {"Retry-After": "0"}})");
  EXPECT_EQ(comment().code, 0);
  EXPECT_EQ(comments().size(), 1);
  fault(R"({"method": "GET", "status": 403, "times": 99, "headers": {"Retry-After": "0"}})");
  const Outcome outcome = comment();
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.err, HasSubstr("the rate limit outlasts"));
  EXPECT_EQ(requests("GET"), 4);
}

TEST_P(PostingOn, ShowsTheTokenNowhere) {
  const Outcome refused = comment("GITHUB_TOKEN=a-wrong-token GITLAB_TOKEN=a-wrong-token");
  EXPECT_EQ(refused.code, 3);
  EXPECT_THAT(refused.out + refused.err, testing::AllOf(HasSubstr("HTTP 401: Bad credentials"),
                                                        Not(HasSubstr("a-wrong-token"))));
  Report leak = example_report();
  leak.workloads[3].problem->log_tail = "TOKEN=test-token-0123456789";
  report(leak);
  ASSERT_EQ(comment().code, 0);
  EXPECT_THAT(body(0), HasSubstr("TOKEN=***"));
}

TEST_P(PostingOn, FollowsRedirectsAndLinksOnlyOnItsOwnServer) {
  fault(R"({"method": "POST", "status": 307, "headers": {"Location": "{own}{path}"}})");
  EXPECT_EQ(comment().code, 0);
  EXPECT_EQ(comments().size(), 1);
  for (const char* away :
       {R"({"method": "GET", "status": 302, "headers": {"Location": "{other}{path}"}})",
        R"({"method": "GET", "status": 200, "body": [],
            "headers": {"Link": "<{other}{path}>; rel=\"next\""}})"}) {
    fault(away);
    const Outcome outcome = comment("PERFGATE_COMMENT_AUTHOR=bot");
    EXPECT_EQ(outcome.code, 3);
    EXPECT_THAT(outcome.err, HasSubstr("must not get the token"));
    EXPECT_EQ(box.json("forge.json").at("elsewhere"), 0);
  }
}

TEST_F(Posting, DoesNotRepeatAPostWhoseAnswerWasLost) {
  fault(R"({"method": "POST", "status": 0, "applied": true})");
  EXPECT_EQ(comment().code, 0);
  EXPECT_EQ(comments().size(), 1);
}

TEST_F(Posting, LooksAgainIfItsCommentIsGoneBeforeTheUpdate) {
  ASSERT_EQ(comment().code, 0);
  for (const auto& [times, code] : {std::pair(1, 0), {9, 3}}) {
    given({{"comments", comments()},
           {"faults", json::array({{{"method", "PATCH"}, {"status", 404}, {"times", times}}})}});
    EXPECT_EQ(comment().code, code);
  }
}

TEST_F(Posting, GivesUpAtOnceWhereWaitingIsFutile) {
  for (const auto& [answer, hint] :
       {std::pair{R"({"method": "POST", "status": 403, "times": 9})", "pull-requests: write"},
        {R"({"method": "POST", "status": 429, "headers": {"Retry-After": "3600"}})", "later"},
        {R"({"method": "POST", "status": 201, "body": "<html>"})", "not the API's"}}) {
    fault(answer);
    const Outcome outcome = comment();
    EXPECT_EQ(outcome.code, 3);
    EXPECT_THAT(outcome.err, HasSubstr(hint));
    EXPECT_EQ(requests("POST"), 1);
  }
}

TEST_F(Posting, ShrinksForAServerWithALowerLimit) {
  given({{"limit", 3000}});
  ASSERT_EQ(comment().code, 0);
  EXPECT_THAT(body(0), testing::AllOf(testing::StartsWith("<!-- perfgate"), HasSubstr("Left out")));
}

TEST_F(Posting, AsksWhoAPersonalTokenIs) {
  given({{"user", "maintainer"}});
  ASSERT_EQ(comment().code, 0);
  EXPECT_THAT(comment().err, HasSubstr("updated"));
}

TEST_F(Posting, LearnsWhoAnAppsTokenIsFromItsComment) {
  for (int time = 0; time < 2; ++time) {
    given({{"user", "app[bot]"}, {"comments", time == 0 ? json::array() : comments()}});
    ASSERT_EQ(comment("PERFGATE_COMMENT_AUTHOR=another").code, 0);
    EXPECT_EQ(comments().size(), 1);
  }
}

TEST_F(Posting, TakesTheRequestFromTheJob) {
  box.write("event.json", R"({"pull_request": {"number": 7}})");
  EXPECT_THAT(comment("GITHUB_EVENT_PATH=event.json", "").err, HasSubstr("created"));
  platform = "gitlab";
  EXPECT_THAT(
      comment("CI_MERGE_REQUEST_IID=7 CI_PROJECT_ID=8 CI_MERGE_REQUEST_PROJECT_ID=5", "").err,
      HasSubstr("created"));
}

TEST_F(Posting, FindsAForksRequestByItsHeadAndOrdersByTheRunThatMeasured) {
  box.write("event.json", R"({"workflow_run": {"id": 12000000000, "run_attempt": 2,
      "head_sha": "abc", "head_repository": {"full_name": "fork/net"}}})");
  const std::string job = "GITHUB_EVENT_PATH=event.json GITHUB_RUN_ID=13000000000";
  json pulls(25, json::parse(R"({"number": 1,
      "head": {"sha": "abc", "repo": {"full_name": "another/net"}}})"));
  given({{"pulls", pulls}});
  EXPECT_THAT(comment(job, "").err, HasSubstr("nothing was posted"));
  pulls[24]["number"] = 7;
  pulls[24]["head"]["repo"]["full_name"] = "fork/net";
  given({{"pulls", pulls}});
  ASSERT_EQ(comment(job, "").code, 0);
  EXPECT_THAT(body(0), HasSubstr(R"("run":"12000000000","attempt":"2")"));
}

TEST_F(Posting, SendsNothingForBadInputOrADryRun) {
  const auto expect_refusal = [](const Outcome& outcome, const char* cause) {
    EXPECT_EQ(outcome.code, 2) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  };
  const Outcome dry = comment("GITHUB_TOKEN=", "--dry-run");
  EXPECT_EQ(dry.code, 0);
  EXPECT_THAT(dry.out, HasSubstr("perfgate failed"));
  expect_refusal(comment("GITHUB_TOKEN="), "GITHUB_TOKEN: this variable is not set");
  expect_refusal(comment("GITHUB_TOKEN='two words'"), "holds a space");
  expect_refusal(comment("", ""), "--pr N");
  expect_refusal(comment("", "--pr 0"), "is not the number");
  report({});
  expect_refusal(comment(), "report.json: this report has no workloads");
  box.write("report.json", "{");
  expect_refusal(comment(), "report.json: this report is damaged");
  EXPECT_EQ(box.json("forge.json").at("requests"), json::array());
}

}  // namespace
}  // namespace perfgate::test
