#include <fmt/format.h>

#include "framework/runner/installation.hpp"
#include "tests/framework/runner/stand_in.hpp"

namespace perfgate::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Discards = StandInTest;

TEST_F(Discards, TakeAThrottledRunAgainAndKeepItsLog) {
  file_suite(R"(if mkdir once; then echo hot; set_gpu 0 throttle 64; sleep 1.5; set_gpu 0; fi)");
  const Outcome outcome = gate();
  EXPECT_EQ(outcome.code, 0) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("GPU 0 was throttled (hardware thermal slowdown)"));
  EXPECT_THAT(box.read("perfgate-out/logs/s/w/run-1-discarded-1.log"), HasSubstr("hot"));
  EXPECT_THAT(box.read("perfgate-out/logs/s/w/run-1.log"), Not(HasSubstr("hot")));
}

TEST_F(Discards, EndAfterThreeWithCauseAndRemedy) {
  box.write("gpu0", "process 4242 0 process 5000001 60");
  file_suite("echo >> runs; sleep 0.5");
  const Outcome outcome = gate();
  EXPECT_EQ(outcome.code, 3) << outcome;
  EXPECT_EQ(box.read("runs").size(), 4U);
  EXPECT_THAT(box.workload().dump(), HasSubstr("another process (pid 5000001) worked on GPU 0"));
  EXPECT_THAT(box.workload().dump(), HasSubstr("watch_device = false"));
}

TEST_F(Discards, AwaitTheDriversWordOnThePeriodInWhichTheRunEnded) {
  box.write("gpu0", "process 5000001 0");
  file_suite(R"(if mkdir once; then
  set_gpu 0 process 5000001 99 period-ends $(($(date +%s%6N) + 200000))
fi)");
  const Outcome outcome = gate();
  EXPECT_EQ(outcome.code, 0) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("another process (pid 5000001) worked on GPU 0"));
}

/// Has a workload whose first run alone is slow enough to be seen, and leaves the GPU at rest.
class DisturbedFirstRun : public StandInTest {
 protected:
  /// What perfgate says on the way to a pass.
  std::string announced(const std::string& keys = "") const {
    file_suite("if mkdir once; then sleep 1.5; fi; set_gpu 0", keys);
    const Outcome outcome = gate();
    EXPECT_EQ(outcome.code, 0) << outcome;
    return outcome.err;
  }
};

TEST_F(DisturbedFirstRun, IsKeptUnderAPowerCapAndBesideAnIdleProcess) {
  box.write("gpu0", "throttle 7 process 5000001 0");
  EXPECT_THAT(announced(), Not(HasSubstr("discarding")));
}

TEST_F(DisturbedFirstRun, IsKeptIfTheSuiteSaysSo) {
  box.write("gpu0", "throttle 64 process 5000001 60");
  EXPECT_THAT(announced("watch_device = false"), Not(HasSubstr("discarding")));
}

TEST_F(DisturbedFirstRun, IsKeptIfItsFileNamesAnotherGpu) {
  box.write("gpu0", "throttle 64");
  ASSERT_EQ(sh("sed -i s/Stand-in/Other/ results.json").code, 0);
  EXPECT_THAT(announced(), Not(HasSubstr("discarding")));
}

TEST_F(DisturbedFirstRun, IsKeptIfAnMpsServerDoesItsWork) {
  box.write("gpu0", "process 5000001 60 mps-client 5000002");
  EXPECT_THAT(announced(), Not(HasSubstr("discarding")));
}

TEST_F(DisturbedFirstRun, IsDiscardedForTheLastOfManyProcessesOnAnOldDriver) {
  std::string state = "refuse nvmlDeviceGetComputeRunningProcesses_v3\n";
  for (int pid = 5'000'000; pid <= 5'000'300; ++pid) {
    state += fmt::format("process {} {}\n", pid, pid == 5'000'300 ? 2 : 0);
  }
  box.write("gpu0", state);
  EXPECT_THAT(announced(), HasSubstr("another process (pid 5000300) worked on GPU 0"));
}

TEST_F(DisturbedFirstRun, IsDiscardedOnABusyGpuThatDoesNotTellWhoWorks) {
  box.write("gpu0", "refuse nvmlDeviceGetProcessUtilization utilization 80 process 5000001 80");
  EXPECT_THAT(announced(), HasSubstr("another process kept GPU 0 80% busy before the launch"));
}

TEST_F(Discards, WaitForTheUtilizationOfOurOwnLastRunToFade) {
  file_suite("true");
  const Outcome outcome =
      sh("set_gpu 0 utilization 99; (sleep 0.2; set_gpu 0) & perfgate run s.toml");
  EXPECT_EQ(outcome.code, 0) << outcome;
  EXPECT_THAT(outcome.err, Not(HasSubstr("discarding")));
}

/// Has two GPUs, for spooling_workload.
class ProbedRun : public StandInTest {
 protected:
  void SetUp() override {
    if (!built_with_cuda()) {
      GTEST_SKIP() << "built without a CUDA toolkit";
    }
    box.write("gpu1", "");
  }

  /// Writes a suite of one workload with these keys.
  void suite(const std::string& keys) const {
    box.write("s.toml", "[[workload]]\nname = 'w'\n" + keys);
  }

  /// Gates a workload during whose first run GPU 1 is in `state`.
  Outcome gate_with(const std::string& state) const {
    box.write(
        "w.sh",
        fmt::format("if mkdir once; then set_gpu 1 {}; fi; spooling_workload; set_gpu 1", state));
    suite(R"(command = ["sh", "w.sh"]
runs = 1
budgets.kernel_count = { max = 1 })");
    Outcome outcome = gate();
    EXPECT_EQ(outcome.code, 0) << outcome;
    return outcome;
  }
};

TEST_F(ProbedRun, IsNotDisturbedByItselfUnderTheHostsIdNorByAnotherGpu) {
  box.write("gpu0", "throttle 64 process 5000001 90");
  EXPECT_THAT(gate_with("process 5000777 90").err, Not(HasSubstr("discarding")));
}

TEST_F(ProbedRun, OnAMigInstanceIsTakenAgainIfItsGpuWasThrottled) {
  box.write("gpu1", "mig");
  EXPECT_THAT(gate_with("mig throttle 64").err, HasSubstr("GPU 1 was throttled"));
}

TEST_F(ProbedRun, IsKeptIfItsOneProcessHasAnotherIdInItsNamespace) {
  EXPECT_THAT(gate_with("process $$ 50").err, Not(HasSubstr("discarding")));
}

TEST_F(ProbedRun, IsInvalidIfTheDriverListsAChildThatTheProbeMissed) {
  box.write("w.sh",
            "sleep 1 & set_gpu 1 process $$ 50 process $! 50; spooling_workload; set_gpu 1");
  for (const std::string watch : {"true", "false"}) {
    suite(R"(command = ["sh", "w.sh"]
runs = 1
budgets.kernel_count = { max = 1 }
watch_device = )" +
          watch);
    const Outcome outcome = gate();
    EXPECT_EQ(outcome.code, 3) << outcome;
    EXPECT_THAT(outcome.out, HasSubstr("used a GPU without the probe"));
  }
}

TEST_F(ProbedRun, ThatFailsBesideAStrangerIsTakenAgain) {
  EXPECT_THAT(
      gate_with("process 5000100 50 process 5000777 50; spooling_workload; set_gpu 1; exit 1").err,
      HasSubstr("during the run, and the workload exited with status 1"));
}

TEST_F(ProbedRun, ThatTimesOutIsNotTakenAgain) {
  box.write("gpu1", "throttle 64");
  suite(R"(command = "spooling_workload; echo >> runs; sleep 100"
timeout = 3
budgets.kernel_count = { max = 1 })");
  EXPECT_THAT(gate().out, HasSubstr("timed out"));
  EXPECT_LE(sh("cat runs").out.size(), 1U);
}

TEST_F(ProbedRun, OnlyForCountsIsKeptOnAThrottledGpuButItsTimesAreNoBaseline) {
  box.write("gpu1", "throttle 64");
  suite(R"(command = "counting_workload && sleep 0.3"
runs = 1
budgets.instructions.max_increase = "0.1%"
)");
  const Outcome outcome = sh(R"(perfgate bless s.toml && perfgate run s.toml && set_gpu 1 &&
      echo 'budgets.kernel_time.max_increase = "3%"' >> s.toml && perfgate run s.toml)");
  EXPECT_EQ(outcome.code, 4) << outcome;
  EXPECT_EQ(box.check("instructions").at("verdict"), "passed");
  EXPECT_THAT(box.check("kernel_time").at("note"), HasSubstr("the baseline was disturbed"));
  EXPECT_THAT(box.workload().at("notes").dump(),
              HasSubstr("The baseline's times are unreliable: GPU 1 was throttled"));
}

TEST_F(ProbedRun, OfCountersIsTakenAgainIfItWasThrottled) {
  box.write("w.sh", R"(if [ $PERFGATE_TRACE_CUDA = counters ] && mkdir once; then
  set_gpu 1 throttle 64; sleep 1.5; set_gpu 1
fi
counting_workload)");
  suite(R"(command = ["sh", "w.sh"]
runs = 1
budgets.gld_throughput.min = "1 GB/s")");
  const Outcome outcome = gate();
  EXPECT_EQ(outcome.code, 0) << outcome;
  EXPECT_TRUE(box.has("perfgate-out/logs/s/w/counters-1-discarded-1.log"));
}

TEST_F(ProbedRun, IsDisturbedByAProcessThatStartsDuringIt) {
  EXPECT_THAT(gate_with("process 5000100 50 process 5000777 50").err,
              HasSubstr("another process (pid 5000777) started on GPU 1 during the run"));
}

TEST_F(ProbedRun, GetsTheSamplesOfItsOwnGpuEvenIfItIsNotJudged) {
  box.write("gpu1", "utilization 70 process 5000001 70");
  suite(R"(command = ["spooling_workload"]
watch_device = false
runs = 1
budgets.gpu_utilization = { min = "1%" }
budgets.gpu_energy = { min = "1 J" })");
  const Outcome outcome = gate();
  ASSERT_EQ(outcome.code, 0) << outcome;
  EXPECT_NEAR(box.check("gpu_utilization")["current"].get<double>(), 0.7, 1e-9);
  // 100 W for the kernel's second, and not the 200 W of both GPUs.
  EXPECT_NEAR(box.check("gpu_energy")["current"].get<double>(), 100, 40);
}

}  // namespace
}  // namespace perfgate::test
