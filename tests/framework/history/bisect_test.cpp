#include "tests/framework/history/project.hpp"

namespace perfgate::test {
namespace {

/// Of the commits 0 to 7, one makes the kernel slower. Each setup adds a line to `$LOG`.
class Bisecting : public ProjectWithHistory {
 protected:
  void make_line(const std::set<int>& broken = {}, int culprit = 5) {
    box.write("s.toml", recorded("w", "{ max_increase = '3%' }") + "setup = 'sh build.sh'\n");
    for (int i = 0; i < 8; ++i) {
      box.write("build.sh", broken.contains(i) ? "exit 1" : R"(echo built >> "${LOG:-/dev/null}"
          if [ -n "$STOP_AT" ] && [ $(wc -l < "$LOG") = "$STOP_AT" ]; then kill -9 $(cat "$LOG.pid"); fi)");
      commits.push_back(commit(i < culprit ? 1000 : 1100));
    }
  }

  Outcome bisect(const std::string& flags = "--good main~7 --bad main",
                 const std::string& variables = "") const {
    return box.sh(fmt::format(R"(export LOG=$PWD/perfgate-out/log TMPDIR=$PWD/perfgate-out {}
        perfgate bisect s.toml --format json {} & echo $! > $LOG.pid; wait $!)",
                              variables, flags));
  }

  static nlohmann::json answer(const Outcome& outcome, int code) {
    EXPECT_THAT(outcome, Exits(code));
    return nlohmann::json::parse(outcome.out);
  }

  std::vector<std::string> commits;
};

TEST_F(Bisecting, NamesTheCommitWithItsReportAndLeavesTheCheckoutAlone) {
  make_line({4}, 2);
  take(7777);
  const std::string state = "git status --short --branch; git worktree list; git for-each-ref";
  const std::string before = must(state);
  const Outcome outcome = box.sh("perfgate bisect s.toml --good main~7 --bad main");
  EXPECT_THAT(outcome, Exits(1));
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("FOUND  " + commits[2]),
                                 HasSubstr("paired with " + commits[1].substr(0, 7)),
                                 HasSubstr(commits[4].substr(0, 7) + ": the setup command")));
  EXPECT_EQ(box.json("perfgate-out/report.json").at("revision").at("commit"), commits[2]);
  EXPECT_EQ(box.workload().at("findings").at(0).at("rule"), "slower_kernel");
  EXPECT_EQ(must(state), before);
}

TEST_F(Bisecting, LeavesTheCandidatesThatABrokenCommitHides) {
  make_line({4});
  const nlohmann::json result = answer(bisect(), 4);
  EXPECT_FALSE(result.contains("commit"));
  EXPECT_THAT(result.at("candidates"), ElementsAre(commits[4], commits[5]));
  EXPECT_THAT(bisect("--good main~3 --bad main"), Exits(3));
}

TEST_F(Bisecting, NamesNoStepThatWasTakenBack) {
  for (const int time : {1000, 1000, 1500, 1500, 1500, 1500, 1000, 1000, 1200, 1200}) {
    commits.push_back(commit(time));
  }
  const nlohmann::json result = answer(bisect("--good main~9 --bad main"), 4);
  EXPECT_THAT(result.at("candidates"), testing::Contains(commits[8]));
}

TEST_F(Bisecting, RefusesAGoodCommitOnASideBranch) {
  must("git checkout -qb side");
  commit(900);
  must(
      "git checkout -q main && git commit -q --allow-empty -m docs && git merge -qs ours -m m "
      "side");
  EXPECT_THAT(bisect("--good side --bad main").err, HasSubstr("not on its first-parent line"));
}

TEST_F(Bisecting, SaysIfTheEndsDoNotDifferOrAreNone) {
  make_line();
  EXPECT_THAT(answer(bisect("--good main~2 --bad main"), 0).at("candidates"), IsEmpty());
  EXPECT_THAT(bisect("--good main --bad main~7").err, HasSubstr("'main' does not come before"));
  EXPECT_THAT(bisect("--good nowhere --bad main").err, HasSubstr("--good: git finds no commit"));
}

TEST_F(Bisecting, GoesOnAfterAKill) {
  make_line();
  EXPECT_THAT(bisect("--good main~7 --bad main", "STOP_AT=7"), Exits(137));
  const Outcome outcome = bisect();
  EXPECT_EQ(answer(outcome, 1).at("commit"), commits[5]);
  EXPECT_THAT(outcome.err, HasSubstr("going on after 3 trials"));
  EXPECT_THAT(outcome.err, Not(HasSubstr(commits[7].substr(0, 7) + " against")));
  EXPECT_FALSE(box.has("perfgate-out/bisect.json"));
  EXPECT_EQ(must("git worktree list | wc -l"), "1");
}

TEST_F(Bisecting, StartsWhereTheHistoryPoints) {
  for (int i = 0; i < 8; ++i) {
    commits.push_back(land(i < 5 ? 1000 : 1100));
  }
  const nlohmann::json result = answer(bisect(), 1);
  EXPECT_EQ(result.at("commit"), commits[5]);
  EXPECT_EQ(result.at("trials"), 2);
}

}  // namespace
}  // namespace perfgate::test
