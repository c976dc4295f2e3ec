#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

/// A repository whose workload writes the benchmark time in the file `cost`, which `setup` copies.
class Paired : public LiveTest {
 protected:
  void SetUp() override {
    LiveTest::SetUp();
    box.write("repo/cost", "100");
    box.write("repo/.gitignore", "built\n");
    box.write("repo/bench", R"sh(cat built >> "$ORDER"; echo >> "$ORDER"
cat > "$PERFGATE_RESULTS" <<END
{"context": {"num_cpus": 1}, "benchmarks": [{"name": "b", "run_type": "iteration", "iterations": 1,
 "real_time": $(cat built)${1:-}, "cpu_time": 1, "time_unit": "ns"}]}
END
)sh");
    suite("w", "sh bench");
    ASSERT_THAT(box.sh("cd repo && git init -q -b trunk && git add -A && git commit -qm c"
                       " && git checkout -qb change && git commit -q --allow-empty -m empty"),
                Exits(0));
  }

  void suite(const std::string& name, const std::string& command) const {
    box.write("repo/ci/s.toml", "[[workload]]\nname = '" + name +
                                    "'\nsource = 'file'\ncwd = '..'\nruns = 4\n"
                                    "setup = 'cp cost built'\ncommand = '" +
                                    command + "'\n");
  }

  Outcome against(const std::string& base, const std::string& prefix = "") const {
    return box.sh("export ORDER=$PWD/order; cd repo && " + prefix +
                  " perfgate run ci/s.toml --out ../perfgate-out --against " + base);
  }
};

TEST_F(Paired, ARefIsSetUpAndMeasuredInBalancedTurnsWithNoBaseline) {
  box.write("repo/cost", "150");
  EXPECT_THAT(against("trunk"), Exits(1));
  EXPECT_EQ(box.check("real_time", "benchmark:b").at("baseline"), 100);
  EXPECT_EQ(box.workload().at("runs"), 4);
  EXPECT_EQ(box.workload().at("baseline").at("paired"), true);
  EXPECT_THAT(box.read("order"),
              testing::MatchesRegex("((100\n150\n150\n100\n)|(150\n100\n100\n150\n)){2}"));
  EXPECT_TRUE(box.has("perfgate-out/logs/s/w/base/run-4.log"));
}

TEST_F(Paired, TheBasesLogsDoNotOutliveTheirGate) {
  ASSERT_THAT(against("trunk"), Exits(0));
  ASSERT_TRUE(box.has("perfgate-out/logs/s/w/base/setup.log"));
  box.sh("ORDER=order perfgate run repo/ci/s.toml");
  EXPECT_TRUE(box.has("perfgate-out/logs/s/w/run-1.log"));
  EXPECT_EQ(box.sh("find perfgate-out/logs -path '*/base/*'").out, "");
}

TEST_F(Paired, LeavesTheUsersTreeAlone) {
  box.write("repo/cost", "101");
  box.write("repo/.git/hooks/post-checkout", "#!/bin/sh\ntouch \"$ORDER.hook\"\n");
  const std::string state =
      "cd repo; chmod +x .git/hooks/*; git status --short --branch; git worktree list; git stash "
      "list; cat cost; ls .git";
  const std::string before = box.sh(state).out;
  const Outcome outcome = against("HEAD");
  EXPECT_THAT(outcome, Exits(0));
  EXPECT_THAT(outcome.out, HasSubstr("paired with HEAD"));
  EXPECT_EQ(box.sh(state).out, before);
  EXPECT_FALSE(box.has("order.hook"));
}

TEST_F(Paired, AFolderServesAsTheBase) {
  box.sh("cp -r repo old; printf 50 > old/cost");
  EXPECT_THAT(against("../old"), Exits(1));
  EXPECT_EQ(box.check("real_time", "benchmark:b").at("baseline"), 50);
}

TEST_F(Paired, TheBaseRunsItsOwnCommand) {
  suite("w", "sh bench 0");
  const Outcome outcome = against("trunk");
  EXPECT_THAT(outcome, Exits(1));
  EXPECT_THAT(outcome.out, HasSubstr("sh bench -> sh bench 0"));
}

TEST_F(Paired, ARenamedWorkloadIsStillCompared) {
  suite("new", "sh bench");
  EXPECT_THAT(against("trunk"), Exits(0));
  box.write("repo/cost", "150");
  EXPECT_THAT(against("trunk"), Exits(1));
}

TEST_F(Paired, AWorkloadCanBeAddedAndRemoved) {
  const std::string old = box.read("repo/ci/s.toml");
  box.sh("cp repo/bench repo/added");
  suite("new", "sh added");
  const std::string both = box.read("repo/ci/s.toml") + old;
  box.write("repo/ci/s.toml", both);
  const Outcome outcome = against("trunk");
  EXPECT_THAT(outcome, Exits(0));
  EXPECT_THAT(outcome.out, HasSubstr("This workload is new"));
  EXPECT_EQ(box.check("real_time", "benchmark:b").at("verdict"), "no_baseline");
  EXPECT_THAT(against("trunk --shard 1/2"), Exits(0));
  EXPECT_THAT(against("trunk --only new"), Exits(4));

  box.write("repo/ci/s.toml", old +
                                  "\n[[workload]]\nname = 'new'\nsource = 'file'\ncwd = '..'\n"
                                  "command = 'sh added'\nbenchmarks.b.real_time = { max = '1ns' }");
  EXPECT_THAT(against("trunk"), Exits(1));

  box.write("repo/ci/s.toml", both);
  box.sh("cd repo && git add -A && git commit -qm added");
  box.write("repo/ci/s.toml", old);
  EXPECT_THAT(against("HEAD"), Exits(0));
}

TEST_F(Paired, ANewWorkloadReplacesAnotherOnlyIfAcceptedAndThenUsesItsBaseline) {
  box.sh("cp repo/bench repo/added");
  suite("new", "sh added");
  ASSERT_THAT(box.sh("cd repo && ORDER=../order perfgate bless ci/s.toml"), Exits(0));
  const Outcome outcome = against("trunk");
  EXPECT_THAT(outcome, Exits(4));
  EXPECT_THAT(outcome.out, HasSubstr("--accept-changes"));
  EXPECT_THAT(against("trunk --accept-changes"), Exits(0));
  box.write("repo/cost", "150");
  EXPECT_THAT(against("trunk --accept-changes"), Exits(1));
}

TEST_F(Paired, TheHeadsOwnCodeIsNoBase) {
  box.sh(
      "cd repo && printf 300 > cost && git commit -qam slower && cp -r . ../copy && touch outlier");
  for (const char* base : {"HEAD", "change", ".", "../copy"}) {
    EXPECT_THAT(against(base), Exits(4)) << base;
    EXPECT_THAT(box.workload().at("notes").dump(), HasSubstr("the very code of the head"));
  }
  box.sh("cd repo && git checkout -q trunk && git merge -q --no-ff -m merge change");
  EXPECT_THAT(against("change"), Exits(4));
  EXPECT_THAT(against("HEAD~1"), Exits(1));
}

TEST_F(Paired, AnUncommittedFileThatRunsIsAChange) {
  box.sh("cd repo && echo 'test ! -e extra || . ./extra' >> bench && git commit -qam hook");
  box.write("repo/extra", "true\n");
  EXPECT_THAT(against("HEAD"), Exits(0));

  // As an environment is, which only a folder can hold for the base.
  box.sh("echo extra >> repo/.git/info/exclude; cp -r repo old; echo : > old/extra");
  EXPECT_THAT(against("HEAD"), Exits(4));
  EXPECT_THAT(against("../old"), Exits(0));
}

TEST_F(Paired, ABaseThatFailsIsInvalidAndNamed) {
  box.sh("cp -r repo old; rm old/cost");
  const Outcome outcome = against("../old");
  EXPECT_THAT(outcome, Exits(3));
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("in the base"), HasSubstr("base/setup.log")));
  EXPECT_THAT(box.sh("perfgate comment --dry-run perfgate-out/report.json").out,
              HasSubstr("--against ../old`"));
}

TEST_F(Paired, TheBaseIsNotSetUpForAHeadThatCannotBe) {
  box.sh("rm repo/cost");
  EXPECT_THAT(against("trunk"), Exits(3));
  EXPECT_EQ(box.workload().at("baseline").at("paired"), true);
  EXPECT_FALSE(box.has("perfgate-out/logs/s/w/base"));
}

TEST_F(Paired, SaysWhyGitFailed) {
  EXPECT_THAT(against("nowhere", "env --ignore-signal=CHLD").err,
              HasSubstr("neither a folder nor a commit"));
  box.write("repo/.git/config", "[broken");
  EXPECT_THAT(against("trunk").err, HasSubstr("git cannot look it up: fatal: bad config"));
}

TEST_F(Paired, RefusesABaseThatIsUnknownOrAmbiguous) {
  box.sh("git -C repo branch ci");
  for (const auto& [base, cause] : {std::pair{"nowhere", "neither a folder nor a commit"},
                                    {"ci", "both a git ref and a folder"}}) {
    const Outcome outcome = against(base);
    EXPECT_THAT(outcome, Exits(2));
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_FALSE(box.has("order"));
}

TEST_F(Paired, TwoAtOnceKeepTheirOwnCheckouts) {
  // The first is held in its base's setup until the second has come and gone.
  box.write("repo/ci/held.toml", R"([[workload]]
      name = 'w'
      source = 'file'
      cwd = '..'
      runs = 2
      timeout = 120
      command = 'sh bench'
      setup = """cp cost built; test -d .git && exit
                 touch "$ORDER.held"; until test -e "$ORDER.go"; do sleep 0.01; done""")");
  const Outcome outcome = box.sh(R"(export ORDER=$PWD/order; cd repo
      (perfgate run ci/held.toml --against trunk --out ../first; code=$?; touch ../order.held
       exit $code) >&2 &
      until test -e ../order.held; do sleep 0.01; done
      perfgate run ci/s.toml --against trunk --out ../second >&2; echo $?
      git worktree list | wc -l
      touch ../order.go; wait $!; echo $?
      git worktree list | wc -l)");
  EXPECT_EQ(outcome.out, "0\n2\n0\n1\n") << outcome;
}

TEST_F(Paired, TheNextRunClearsWhatAKillLeft) {
  // The third stands for a kill that also struck git, halfway through its entry.
  for (const std::string damage :
       {"", "rm -r ../tmp/*/repo;",
        ": > .git/worktrees/repo/commondir; echo initializing > .git/worktrees/repo/locked;"}) {
    const Outcome outcome = box.sh(R"(
        mkdir -p tmp; export ORDER=$PWD/order TMPDIR=$PWD/tmp; cd repo
        test -d ../mine || git worktree add -q --detach ../mine
        printf '[[workload]]\nname = "w"\nsource = "file"\ncommand = "kill -9 $VICTIM"' > ci/k.toml
        sh -c 'VICTIM=$$ exec perfgate run ci/k.toml --against trunk' >&2; echo $?
        git worktree list | wc -l
        )" + damage + R"(
        perfgate run ci/s.toml --against trunk >&2; echo $?
        ls .git/worktrees; find ../tmp -name repo)");
    EXPECT_EQ(outcome.out, "137\n3\n0\nmine\n") << damage << outcome;
  }
}

}  // namespace
}  // namespace perfgate::test
