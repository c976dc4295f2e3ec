#include "framework/base/text.hpp"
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

  void bless() const {
    ASSERT_THAT(box.sh("perfgate bless s.toml"), Exits(0));
    call_it_another_machine();
  }

  /// Without the yardstick, which would tell that this is the same machine.
  void call_it_another_machine() const {
    ASSERT_THAT(
        box.sh(R"(sed -i 's/"machine": "[^"]*"/"machine": "other"/; s/"zstd [0-9.]*"/"none"/' \
        baselines/s/*/w.json)"),
        Exits(0));
  }

  Outcome gate(const std::string& prefix) const { return box.sh(prefix + " perfgate run s.toml"); }
  std::string notes() const { return box.workload().at("notes").dump(); }
};

TEST_F(OtherMachine, ThatIsSlowerPassesUnchangedCodeByMeasuringTheBaselinesCommit) {
  EXPECT_THAT(gate("SLOWNESS=120"), Exits(0));
  EXPECT_THAT(notes(),
              AllOf(HasSubstr("was measured here"), HasSubstr("is 12.0 µs now, and was 10.0 µs")));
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

TEST_F(OtherMachine, StaysUndecidedIfTheCommitNoLongerGivesAFigure) {
  const std::string bench = box.read("bench");
  box.write("bench", replace_all(bench, R"("b")", R"("${NAME:-old}")"));
  ASSERT_THAT(box.sh("git commit -qam named && NAME=b perfgate bless s.toml"), Exits(0));
  call_it_another_machine();
  box.write("bench", bench);
  EXPECT_THAT(gate("SLOWNESS=120"), Exits(4));
  EXPECT_THAT(notes(), HasSubstr("lacks a figure that has a budget"));
}

TEST_F(OtherMachine, StaysUndecidedAndSaysWhatToFetchIfTheCommitIsMissing) {
  EXPECT_THAT(gate("rm -rf .git; git init -q; git commit -q --allow-empty -m new; SLOWNESS=120"),
              Exits(4));
  EXPECT_THAT(notes(), HasSubstr("'git fetch origin "));
}

/// The same on the baseline's own machine, with a little noise.
class OtherSpeed : public OtherMachine {
 protected:
  /// As if the yardstick had taken so many times as long for the baseline.
  void bless_with_yardstick(double factor) const {
    box.write("bench",
              replace_all(box.read("bench"), "100}))", "100} + 1$(date +%N) / 1000 % 400))"));
    box.write("s.toml", replace_all(box.read("s.toml"), "runs = 4", "runs = 8"));
    ASSERT_THAT(box.sh("git commit -qam noise && perfgate bless s.toml"), Exits(0));
    const std::string file = box.sh("printf %s baselines/s/*/w.json").out;
    nlohmann::json baseline = box.json(file);
    for (nlohmann::json& time : baseline.at("figures").at("yardstick").at(0).at("time_ns")) {
      time = factor * time.get<double>();
    }
    box.write(file, baseline.dump());
  }
};

TEST_F(OtherSpeed, ThatIsSlowerFailsNoUnchangedCode) {
  bless_with_yardstick(0.05);
  EXPECT_THAT(gate("SLOWNESS=140"), Exits(0));
  EXPECT_THAT(notes(), HasSubstr("other speeds of this machine"));
}

TEST_F(OtherSpeed, ThatIsFasterHidesNoSlowdownAndExcusesNone) {
  bless_with_yardstick(20);
  EXPECT_THAT(gate("SLOWNESS=140"), Exits(1));
  box.write("cost", "125");
  EXPECT_THAT(gate("SLOWNESS=80"), Exits(1));
  EXPECT_THAT(notes(), HasSubstr("was measured here"));
}

}  // namespace
}  // namespace perfgate::test
