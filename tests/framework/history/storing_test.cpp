#include "tests/framework/history/project.hpp"

namespace perfgate::test {
namespace {

class Storing : public ProjectWithHistory {
 protected:
  /// Leaves so many runs of one commit in `perfgate-out/1` and on.
  void make_runs(int count) const {
    must("perfgate run s.toml");
    nlohmann::json runs = box.json("perfgate-out/runs.json");
    for (int i = 1; i <= count; ++i) {
      runs["workloads"][0]["date"] = fmt::format("{}-01-01T00:00:00Z", 2900 + i);
      box.write(fmt::format("perfgate-out/{}/runs.json", i), runs.dump());
    }
  }

  int runs_shown(const std::string& flags = "") const {
    return shown(flags).at("levels").at(0).at("runs");
  }
};

TEST_F(Storing, TouchesNoFileIndexOrOtherRefAndAddsARunOnce) {
  must("perfgate run s.toml && echo staged > new && git add new && echo edited >> s.toml");
  const std::string state =
      "git status --short; git diff; git diff --cached; ls -A . .git; git for-each-ref | grep -v "
      "perfgate-history";
  const std::string before = must(state);
  must("perfgate history add");
  EXPECT_THAT(box.sh("perfgate history add").err, HasSubstr("had already recorded"));
  EXPECT_EQ(must(state), before);
  EXPECT_EQ(must("git fsck --strict && git rev-list --count perfgate-history"), "1");
}

TEST_F(Storing, TwentyJobsThatPushAtOnceLoseNothing) {
  make_runs(20);
  must(R"(git clone -q --bare . perfgate-out/net.git && git remote add origin perfgate-out/net.git
      cd perfgate-out
      for i in $(seq 20); do git clone -q net.git job$i; done
      for i in $(seq 20); do (cd job$i && perfgate history add --from ../$i --push || touch ../failed) & done
      wait && test ! -e failed && cd .. && perfgate history fetch)");
  EXPECT_EQ(runs_shown(), 20);
  EXPECT_EQ(must("git -C perfgate-out/job1 branch --format='%(refname)'"), "refs/heads/main");
}

TEST_F(Storing, JobsThatShareARepositoryOrAFolderLoseNothing) {
  make_runs(6);
  must(R"(for i in $(seq 6); do for place in perfgate-history ./kept; do
        perfgate history add --from perfgate-out/$i --history $place &
      done; done; wait)");
  EXPECT_EQ(runs_shown(), 6);
  EXPECT_EQ(runs_shown("--history kept"), 6);
}

TEST_F(Storing, OrdersRecordsByFirstParentsAndNotByWhenTheyCame) {
  std::vector<std::string> commits;
  for (const int time : {1000, 1000, 1000, 1020, 1020, 1020}) {
    commits.push_back(commit(time));
    must(fmt::format("perfgate run s.toml --out perfgate-out/{}", 9 - commits.size()));
  }
  fork();
  commit(5000);
  must(
      "perfgate run s.toml --out perfgate-out/side; git checkout -q main && git merge -q -s ours "
      "--no-edit change");
  must("rm perfgate-out/runs.json && perfgate history add");
  const nlohmann::json survey = shown();
  EXPECT_EQ(survey.at("commits"), 6);
  ASSERT_THAT(survey.at("changes"), Not(IsEmpty()));
  for (const nlohmann::json& change : survey.at("changes")) {
    EXPECT_EQ(change.at("commit"), commits[3]);
    EXPECT_NEAR(change.at("change"), 0.02, 1e-6);
  }
  EXPECT_THAT(box.sh("perfgate history show --only x"), Exits(2));
}

TEST_F(Storing, NamesAndSkipsADamagedRecord) {
  make_runs(5);
  must("rm perfgate-out/runs.json && perfgate history add --history kept/");
  const std::string cut =
      must("f=$(ls kept/figures/*/* | head -1) && truncate -s -4 $f && echo $f");
  const Outcome outcome = box.sh("perfgate history show --history kept");
  EXPECT_THAT(outcome, Exits(0));
  EXPECT_THAT(outcome.err, HasSubstr(cut + ": this record is damaged"));
  EXPECT_THAT(outcome.out, HasSubstr("4 runs"));

  must("for f in kept/runs/*/*/*; do echo '{' > $f; done; git checkout -qb change");
  EXPECT_THAT(box.sh("perfgate run s.toml --history kept"), Exits(0));
  EXPECT_THAT(notes(), AllOf(HasSubstr(cut), HasSubstr("its last runs cannot be read")));
}

TEST_F(Storing, RefusesRunsThatMayNotBeOfTheMainBranchsCode) {
  const auto expect_refusal = [&](const std::string& script, int code, const char* cause) {
    const Outcome outcome = box.sh(script);
    EXPECT_THAT(outcome, Exits(code));
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  };
  must("perfgate run s.toml");
  for (const std::string job : {"GITHUB_EVENT_NAME=pull_request", "GITHUB_EVENT_NAME=workflow_run",
                                "CI_MERGE_REQUEST_IID=7"}) {
    expect_refusal(job + " perfgate history add", 2, "never recorded");
  }
  expect_refusal("perfgate history add --history main", 2, "this branch is no history");
  expect_refusal("perfgate history add --push", 2, "no remote 'origin'");
  expect_refusal("perfgate history add --only w", 2, "does nothing in 'history add'");
  expect_refusal(
      "git clone -q . fork && cd fork && git commit -q --allow-empty -m theirs && perfgate run "
      "s.toml && cd .. && "
      "perfgate history add --from fork/perfgate-out",
      2, "no commit of this repository");
  expect_refusal("echo >> s.toml; perfgate run s.toml; perfgate history add", 2,
                 "tracked files differed");
  expect_refusal("git rm -rq w && git commit -qam gone; perfgate run s.toml; perfgate history add",
                 3, "no valid run");
  expect_refusal("perfgate history show", 2, "there is no record here");
}

TEST_F(Storing, LeavesABranchAloneThatIsCheckedOutOrRefusesThePush) {
  make_runs(2);
  must(
      "perfgate history add --from perfgate-out/1 && git worktree add -q perfgate-out/tree "
      "perfgate-history");
  EXPECT_THAT(box.sh("perfgate history add --from perfgate-out/2").err,
              HasSubstr("is checked out"));
  must(
      "git init -q --bare perfgate-out/net.git && git remote add origin perfgate-out/net.git && "
      "git -C perfgate-out/net.git config receive.hideRefs refs/heads/perfgate-history");
  const Outcome outcome = box.sh("perfgate history add --push");
  EXPECT_THAT(outcome, Exits(2));
  EXPECT_THAT(outcome.err, HasSubstr("the right to push"));
}

}  // namespace
}  // namespace perfgate::test
