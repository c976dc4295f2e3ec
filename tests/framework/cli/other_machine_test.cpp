#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

/// A benchmark that reports the file `cost` times $SLOWNESS percent, blessed at 100 on a machine
/// whose $SLOWNESS is 100.
class OtherMachine : public LiveTest {
 protected:
  void SetUp() override {
    LiveTest::SetUp();
    box.write("cost", "100");
    box.write(".gitignore", "perfgate-out\n");
    box.write("bench", R"sh(cat > "$PERFGATE_RESULTS" <<END
{"context": {"num_cpus": 1}, "benchmarks": [{"name": "b", "run_type": "iteration", "iterations": 1,
 "real_time": $(($(cat cost) * ${SLOWNESS:-100})), "cpu_time": 1, "time_unit": "ns"}]}
END
)sh");
    box.write("s.toml",
              "[[workload]]\nname = 'w'\nsource = 'file'\nruns = 4\ncommand = 'sh bench'\n"
              "env.MODE = '${MODE:-a}'\nbenchmarks.b.real_time.max_increase = '10%'\n");
    ASSERT_THAT(box.sh("git init -q && git add -A && git commit -qm c"), Exits(0));
    bless();
  }

  /// Without the yardstick, which would tell that this is the same machine.
  void bless() const {
    ASSERT_THAT(box.sh(R"(perfgate bless s.toml &&
        sed -i 's/"machine": "[^"]*"/"machine": "other"/; s/"zstd [0-9.]*"/"none"/' baselines/s/*/w.json)"),
                Exits(0));
  }

  Outcome gate(const std::string& prefix) const { return box.sh(prefix + " perfgate run s.toml"); }
  std::string notes() const { return box.workload().at("notes").dump(); }
};

TEST_F(OtherMachine, ThatIsSlowerPassesUnchangedCodeByMeasuringTheBaselinesCommit) {
  EXPECT_THAT(gate("SLOWNESS=120"), Exits(0));
  EXPECT_THAT(notes(), HasSubstr("was measured here"));
  EXPECT_EQ(box.check("real_time", "benchmark:b").at("baseline"), 12000);
  EXPECT_EQ(box.sh("git worktree list | wc -l").out, "1\n");
}

TEST_F(OtherMachine, ThatIsFasterHidesNoSlowdown) {
  box.write("cost", "125");
  EXPECT_THAT(gate("SLOWNESS=80"), Exits(1));
  EXPECT_EQ(box.check("real_time", "benchmark:b").at("change").at("estimate"), 0.25);
}

TEST_F(OtherMachine, DoesNotExplainWhatSlowsBothSidesFarMoreThanAMachineCan) {
  EXPECT_THAT(gate("SLOWNESS=300"), Exits(1));
  EXPECT_THAT(notes(), HasSubstr("itself far slower"));
}

TEST_F(OtherMachine, StaysUndecidedIfTheCommitIsNotWhatWasBlessed) {
  EXPECT_THAT(gate("SLOWNESS=120 MODE=b"), Exits(4));
  EXPECT_THAT(notes(), HasSubstr("another command or variables"));
  box.write("cost", "100\n");
  bless();
  EXPECT_THAT(gate("SLOWNESS=120"), Exits(4));
  EXPECT_THAT(notes(), HasSubstr("not committed"));
}

TEST_F(OtherMachine, StaysUndecidedIfTheCommitLacksAFileThatTheWorkloadReads) {
  box.write("bench", "[ ! -e tuned ] || cat tuned\n" + box.read("bench"));
  ASSERT_THAT(box.sh("echo tuned >> .gitignore; echo 1 > tuned; git commit -qam tuned"), Exits(0));
  bless();
  EXPECT_THAT(gate("SLOWNESS=120"), Exits(4));
  EXPECT_THAT(notes(), HasSubstr("reads tuned, which is not in git"));
}

TEST_F(OtherMachine, StaysUndecidedAndSaysWhatToFetchIfTheCommitIsMissing) {
  EXPECT_THAT(gate("rm -rf .git; git init -q; git commit -q --allow-empty -m new; SLOWNESS=120"),
              Exits(4));
  EXPECT_THAT(notes(), HasSubstr("'git fetch origin "));
}

}  // namespace
}  // namespace perfgate::test
