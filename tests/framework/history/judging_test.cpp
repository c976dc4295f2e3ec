#include "tests/framework/history/project.hpp"

namespace perfgate::test {
namespace {

class AfterAGain : public ProjectWithHistory {
 protected:
  /// `main` went from 1000 to 700 µs, and `change` goes back.
  void SetUp() override {
    ProjectWithHistory::SetUp();
    land(1000);
    land(1000);
    last = land(700);
    fork();
    commit(1000);
  }

  std::string last;
};

TEST_F(AfterAGain, AChangeThatIsSlowerThanMainFailsThoughTheBaselineAllowsIt) {
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(0));
  EXPECT_THAT(gate(), Exits(1));
  EXPECT_NEAR(change(), 0.43, 0.005);
  EXPECT_EQ(box.workload().at("level").at("last_commit"), last);
  EXPECT_EQ(box.workload().at("findings").at(0).at("rule"), "slower_kernel");
  EXPECT_THAT(box.read("perfgate-out/report.md"),
              HasSubstr("**Trend:** `kernel_time` \u2588\u2588\u2581\u2588 700"));
}

TEST_F(AfterAGain, AChangeIsHeldToWhereItForkedAndNotToWhatMainDidSince) {
  land(1000);
  land(1000);
  must("git checkout -q change");
  EXPECT_THAT(gate(), Exits(1));
  must("git checkout -qB early main~3 && git commit -q --allow-empty -m nothing");
  land(500);
  must("git checkout -q early");
  EXPECT_THAT(gate(), Exits(0));
  EXPECT_THAT(notes(), HasSubstr("has 2 runs of this workload to build on"));
}

TEST_F(AfterAGain, AChangeGainsNothingByRecordingItsOwnCommits) {
  for (int i = 0; i < 3; ++i) {
    EXPECT_THAT(box.sh(std::string(k_gate) + "; perfgate history add").err,
                HasSubstr("does not count"));
    commit(1000);
  }
  EXPECT_THAT(gate(), Exits(1));
}

TEST_F(AfterAGain, AChangeGainsNothingByANewNameOrABaselineThatIsNotAccepted) {
  box.write("s.toml", replace_all(box.read("s.toml"), "name = 'w'", "name = 'new'"));
  must("perfgate bless s.toml && git add . && git commit -qm rename");
  EXPECT_THAT(gate("--baselines-from main"), Exits(1));
  must("git checkout main s.toml && perfgate bless s.toml");
  EXPECT_THAT(gate("--baselines-from main"), Exits(1));
  EXPECT_THAT(gate("--baselines-from main --accept-changes"), Exits(0));
  EXPECT_THAT(notes(), HasSubstr("it was blessed since the last recorded run"));
}

TEST_F(AfterAGain, AChangeCannotShadowOrEditTheHistoryWithItsFiles) {
  EXPECT_THAT(box.sh(std::string("mkdir perfgate-history && ") + k_gate).err,
              HasSubstr("both a git ref and a folder"));
  const std::string unpack =
      "mkdir kept && git archive perfgate-history | tar -xC kept && git add kept && git commit -qm "
      "kept";
  must("rmdir perfgate-history && " + unpack);
  EXPECT_THAT(box.sh("perfgate run s.toml --history kept").err,
              HasSubstr("commits files to the history"));

  must("git checkout -q main && " + unpack + " && git checkout -qB change && git rm -rq kept");
  commit(1000);
  EXPECT_THAT(box.sh("perfgate run s.toml --history kept"), Exits(1));
  EXPECT_THAT(notes(), HasSubstr("lacks the last 1 commit"));
}

TEST_F(AfterAGain, MainsOwnRunFailsEachTimeThatItIsTriedIfItLosesTheGain) {
  land(1000);
  EXPECT_EQ(landed, 1);
  EXPECT_THAT(gate(), Exits(1));
}

TEST_F(AfterAGain, AShallowCloneSaysWhatItLacksUntilTheHistoryIsFetched) {
  must(
      "git clone -q --depth 1 -b change file://$PWD clone && cd clone && git fetch -q --depth 1 "
      "origin main:base");
  const std::string gate_clone =
      std::string(k_gate) + "--baselines-from base --out ../perfgate-out";
  EXPECT_THAT(box.sh("cd clone && " + gate_clone), Exits(0));
  EXPECT_THAT(notes(), HasSubstr("this clone is shallow"));
  EXPECT_THAT(box.sh("cd clone && perfgate history fetch && " + gate_clone), Exits(1));
}

TEST_F(AfterAGain, ACloneOfTheChangeAloneDoesNotTakeItForMain) {
  must("git checkout -q main && git clone -q --single-branch -b change file://$PWD clone");
  const std::string gate_clone =
      "cd clone && perfgate history fetch && " + std::string(k_gate) + "--out ../perfgate-out";
  const Outcome refused = box.sh(gate_clone);
  EXPECT_THAT(refused, Exits(2));
  EXPECT_THAT(refused.err, HasSubstr("no main branch"));
  must("cd clone && git fetch -q origin main");
  EXPECT_THAT(box.sh(gate_clone + " --branch FETCH_HEAD"), Exits(1));
}

using Judging = ProjectWithHistory;

TEST_F(Judging, AnInnocentChangePassesAndSaysSinceWhenMainIsOverItsBudget) {
  land(1000);
  land(1000);
  const std::string culprit = land(1100).substr(0, 7);
  EXPECT_EQ(landed, 1);
  for (int later_commits = 0; later_commits < 2; ++later_commits) {
    fork();
    commit(1100);
    EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(1));
    EXPECT_THAT(gate(), Exits(0));
    EXPECT_THAT(notes(), AllOf(HasSubstr("over its budget for kernel_time since " + culprit),
                               HasSubstr("+10.0% in " + culprit)));
    land(1100);
    EXPECT_EQ(landed, 1);
  }
  fork();
  commit(1200);
  EXPECT_THAT(gate(), Exits(1));
}

TEST_F(Judging, AnInnocentChangePassesAFixedLimitThatMainBrokeButNoneThatItSets) {
  box.write("s.toml", recorded("w", "{ max = '1050 us' }"));
  land(1000);
  land(1000);
  const std::string culprit = land(1100).substr(0, 7);
  land(1100);
  EXPECT_EQ(landed, 1);
  fork();
  EXPECT_THAT(gate(), Exits(0));
  EXPECT_THAT(notes(), HasSubstr("since " + culprit));
  take(1130);
  EXPECT_THAT(gate(), Exits(1));
  take(1100);
  box.write("s.toml", recorded("w", "{ max = '1020 us' }"));
  EXPECT_THAT(gate(), Exits(1));
}

TEST_F(Judging, TenSmallChangesAreEachShownTheirOwnAndMainIsShownTheirSum) {
  for (int i = 0; i < 3; ++i) {
    land(1000);
  }
  std::vector<std::string> creep;
  for (int time = 1009; creep.size() < 10; time += time / 100) {
    fork();
    take(time);
    EXPECT_THAT(gate(), Exits(0)) << time;
    EXPECT_NEAR(change(), 0.01, 0.001) << time;
    creep.push_back(land(time).substr(0, 7));
    EXPECT_EQ(landed, time > 1030 ? 1 : 0) << time;
  }
  EXPECT_THAT(notes(), HasSubstr(fmt::format("since {}: 1.00 ms -> 1.10 ms", creep[3])));
  EXPECT_THAT(notes(), HasSubstr(fmt::format("over {}.", fmt::join(creep, ", "))));
  const nlohmann::json drift = shown().at("changes").at(0);
  EXPECT_EQ(drift.at("kind"), "drift");
  EXPECT_NEAR(drift.at("change"), 0.1, 0.005);
}

TEST_F(Judging, AChangeThatRestoresLostWorkIsNotHeldToItsLoss) {
  land(1000);
  land(1000);
  land(50);
  EXPECT_EQ(landed, 4);
  fork();
  take(1000);
  EXPECT_THAT(gate(), Exits(0));
  EXPECT_THAT(notes(), HasSubstr("too good to be true"));
}

TEST_F(Judging, AHistoryNeedsNoBaselineAndGivesWayToNoneThatAChangeBrings) {
  must("git rm -rq baselines");
  for (int i = 0; i < 3; ++i) {
    land(1000);
  }
  fork();
  EXPECT_THAT(gate(), Exits(0));
  EXPECT_THAT(notes(), HasSubstr("nothing bounds what small changes add up to"));
  take(1100);
  must("perfgate bless s.toml");
  EXPECT_THAT(gate("--baselines-from main"), Exits(1));
}

TEST_F(Judging, AnAcceptedBlessingCountsThoughMainWasRecordedAfterIt) {
  fork();
  take(1100);
  must("perfgate bless s.toml");
  commit(1100);
  for (int i = 0; i < 3; ++i) {
    land(1000);
  }
  must("git checkout -q change && git merge -q --no-edit main");
  EXPECT_THAT(gate("--baselines-from main"), Exits(1));
  EXPECT_THAT(gate("--baselines-from main --accept-changes"), Exits(0));
}

TEST_F(Judging, WhatMainBlessedAfterTheForkNeitherExcusesNorBlamesAChange) {
  for (int i = 0; i < 3; ++i) {
    land(1000);
  }
  fork();
  for (const auto& [blessed, changed, code] : {std::tuple(1300, 1200, 1), {700, 1000, 0}}) {
    must("git checkout -q main");
    take(blessed);
    must("perfgate bless s.toml");
    land(blessed);
    must("git checkout -q change");
    commit(changed);
    EXPECT_THAT(gate("--baselines-from main"), Exits(code));
    EXPECT_THAT(notes(), Not(HasSubstr("over its budget")));
  }
}

TEST_F(Judging, AHostTimeFromAnotherMachineIsSettledAgainstTheLevelsCommit) {
  box.write("s.toml", R"toml([[workload]]
name = 'w'
source = 'file'
command = ['sh', 'time.sh']
warmup = 0
benchmarks.BM.real_time = { max_increase = '5%' })toml");
  const auto commit_time = [&](int time) {
    box.write(
        "time.sh",
        fmt::format(
            R"(echo '{{"context": {{}}, "benchmarks": [{{"name": "BM", "run_type": "iteration",
        "iterations": 1, "real_time": {}, "cpu_time": 1, "time_unit": "us"}}]}}' > "$PERFGATE_RESULTS")",
            time));
    return commit(1000);
  };
  std::string last;
  for (int i = 0; i < 3; ++i) {
    last = commit_time(100);
    must(
        R"(perfgate run s.toml; sed -i 's/"machine": "[^"]*"/"machine": "other"/' perfgate-out/runs.json && perfgate history add)");
  }
  fork();
  commit_time(110);
  EXPECT_THAT(gate(), Exits(1));
  EXPECT_THAT(notes(), HasSubstr("its commit, " + last.substr(0, 7) + ", was measured here"));
  EXPECT_EQ(box.workload().at("trends").size(), 1);
}

TEST_F(Judging, WithoutAHistoryTheBaselineCounts) {
  take(1100);
  EXPECT_THAT(gate(), Exits(1));
  EXPECT_THAT(notes(), HasSubstr("perfgate-history has 0 runs"));
  EXPECT_THAT(gate("--branch mian").err, HasSubstr("no branch or commit 'mian'"));
}

}  // namespace
}  // namespace perfgate::test
