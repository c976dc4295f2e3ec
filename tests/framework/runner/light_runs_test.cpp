#include <gmock/gmock.h>

#include "framework/runner/installation.hpp"
#include "tests/support/cli.hpp"

namespace perfgate::test {
namespace {

class LightRunGate : public testing::Test {
 protected:
  void SetUp() override {
    if (!built_with_cuda()) {
      GTEST_SKIP() << "this build has no CUDA probe";
    }
  }

  void suite(const std::string& keys) const {
    box.write("s.toml",
              "[[workload]]\nname = 'w'\ncommand = ['spooling_workload', '--at-once']\nruns = { "
              "min = 2, max = 3 }\n" +
                  keys);
  }

  Sandbox box;
};

TEST_F(LightRunGate, KeepsTheProbeOutOfHostTimesAndReportsItsCost) {
  suite("window = 'nvtx:step'");
  ASSERT_EQ(box.sh("perfgate bless s.toml && perfgate run s.toml").code, 0);
  EXPECT_EQ(box.check("wall_time").at("current"), 2e9);
  EXPECT_EQ(box.check("wall_time").at("baseline_samples").size(), 3);
  EXPECT_EQ(box.check("gpu_idle_fraction").at("current"), 0.5);
  EXPECT_EQ(box.workload().at("probe_overhead"), 0.25);
  EXPECT_EQ(box.workload().at("runs"), 4);
  EXPECT_EQ(box.sh("ls perfgate-out/logs/s/w").out,
            "light-1.log\nlight-2.log\nrun-1.log\nrun-2.log\n");
}

TEST_F(LightRunGate, GivesPrintedFiguresWhateverTheWindow) {
  box.write("s.toml", R"([[workload]]
name = 'w'
command = 'spooling_workload --at-once; echo rate $(wc -l < calls); echo >> calls'
setup = 'echo > calls'
runs = 1
figures.rate = { regex = 'rate (\d+)', min = 0 })");
  ASSERT_EQ(box.sh("perfgate run s.toml").code, 0);
  EXPECT_EQ(box.check("rate", "figure").at("current"), 2);
  EXPECT_EQ(box.sh("ls perfgate-out/logs/s/w").out, "light-1.log\nrun-1.log\nsetup.log\n");
}

TEST_F(LightRunGate, SaysWhenTheWindowAllowsNone) {
  suite("");
  ASSERT_EQ(box.sh("perfgate bless s.toml && perfgate run s.toml").code, 0);
  EXPECT_THAT(box.workload().at("notes").dump(), testing::HasSubstr("window 'all'"));
  EXPECT_EQ(box.workload().at("light_runs"), 0);
}

TEST_F(LightRunGate, TakesNoneThatNoCheckCanUse) {
  suite("window = 'nvtx:step'\nbudgets.kernel_time.max_increase = '2%'");
  ASSERT_EQ(box.sh("perfgate bless s.toml").code, 0);
  suite("window = 'nvtx:step'");
  ASSERT_EQ(box.sh("perfgate run s.toml").code, 0);
  EXPECT_THAT(box.workload().at("notes").dump(), testing::HasSubstr("baseline has no light"));
  EXPECT_EQ(box.workload().at("light_runs"), 0);
  EXPECT_EQ(box.check("wall_time").at("change").at("estimate"), 0);
}

}  // namespace
}  // namespace perfgate::test
