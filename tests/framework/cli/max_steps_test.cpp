#include <gmock/gmock.h>

#include "tests/framework/cli/fixtures.hpp"
#include "tests/support/files.hpp"

namespace perfgate::test {
namespace {

/// Gates a loop without end, on a stand-in for PyTorch.
class MaxSteps : public LiveTest {
 protected:
  MaxSteps() {
    std::filesystem::create_directory(box / "torch");
    box.write("torch/__init__.py", read_file(source_file("tests/python/stand_in_torch.py")));
    box.write("train.py", R"(import itertools, os, time, torch
print(os.getpid(), file=open("pids", "a"), flush=True)
optimizer = torch.optim.Optimizer()
for step in itertools.count():
    torch.autograd.forward()
    time.sleep(0.001)
    optimizer.step()
    print("step", step)
    if step == int(os.environ.get("FAIL_AT", -1)):
        raise SystemExit(7)
)");
  }

  Outcome gate(const std::string& keys, const std::string& command = "python3 train.py | cat") {
    box.write("s.toml", "[[workload]]\nname = 'w'\nsource = 'host'\nruns = 2\ncommand = '" +
                            command + "'\nbudgets.step_count = { min = 1 }\n" + keys);
    return box.sh("perfgate run s.toml");
  }
};

TEST_F(MaxSteps, EndsTheProgramOnceItIsMeasuredAndKeepsItsOutput) {
  ASSERT_THAT(gate("max_steps = 30"), Exits(0));
  EXPECT_EQ(box.check("step_count").at("current_samples"), nlohmann::json({30, 30}));
  const nlohmann::json window = box.workload().at("window");
  EXPECT_EQ(window.at("spec"), "steps");
  EXPECT_EQ(window.at("steps"), 30);
  EXPECT_GE(window.at("wall_ns"), 30e6);
  EXPECT_THAT(box.read("perfgate-out/report.md"), HasSubstr("30 steps from the optimizer"));
  EXPECT_THAT(box.read("perfgate-out/logs/s/w/run-1.log"), HasSubstr("step 30\n"));
  EXPECT_EQ(box.sh("for pid in $(cat pids); do kill -0 $pid && echo alive; done").out, "");
}

TEST_F(MaxSteps, LeavesTheProcessorTimeOfSuchARunUnmeasured) {
  EXPECT_THAT(gate("max_steps = 5\nbudgets.cpu_time = { max = '1 h' }"), Exits(3));
  EXPECT_THAT(box.check("cpu_time").at("note").dump(), HasSubstr("ended at max_steps"));
}

TEST_F(MaxSteps, WaitsForNoProcessThatHasStoppedStepping) {
  EXPECT_THAT(gate("max_steps = 30", "FAIL_AT=8 python3 train.py; python3 train.py"), Exits(0));
}

TEST_F(MaxSteps, HidesNoFailureBeforeThen) {
  EXPECT_THAT(gate("max_steps = 30\nenv.FAIL_AT = 10"), Exits(3));
}

TEST_F(MaxSteps, ATimeoutSaysHowFarItGot) {
  EXPECT_THAT(gate("max_steps = 30\ntimeout = 0.3", "sleep 60"), Exits(3));
  EXPECT_THAT(box.workload().at("problem").dump(), HasSubstr("with 0 of its 30 steps"));
}

}  // namespace
}  // namespace perfgate::test
