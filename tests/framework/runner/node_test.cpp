#include <fmt/format.h>

#include "framework/runner/installation.hpp"
#include "tests/framework/runner/stand_in.hpp"
#include "tests/support/files.hpp"

namespace perfgate::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Gates scripts in which `node NAME COMMAND...` starts a part.
class Nodes : public StandInTest {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(built_file("lib/perfgate/libperfgate_probe.so"))) {
      GTEST_SKIP() << "the probe was not built";
    }
    box.write("torch/__init__.py", read_file(source_file("tests/python/stand_in_torch.py")));
    box.write("train.py", R"(import os, sys, time, torch
optimizer = torch.optim.Optimizer()
for step in range(int(sys.argv[1])):
    torch.autograd.forward()
    time.sleep(float(sys.argv[2]))
    optimizer.step()
)");
    box.write("hang", "echo $$ > pid.new; mv pid.new pid; exec sleep 600");
  }

  void suite(const std::string& script, const std::string& keys = k_on_host) const {
    box.write("job.sh",
              "node() { name=$1; shift; perfgate node --name $name -- \"$@\"; }\n" + script + "\n");
    box.write("s.toml",
              "[[workload]]\nname = 'w'\ncommand = 'sh job.sh'\n"
              "budgets.peak_rss.max = '100 GB'\n" +
                  keys);
  }

  /// The cause and the remedy of a run that must be invalid.
  std::string problem(const std::string& script, const std::string& keys = k_on_host) const {
    suite(script, keys);
    const Outcome outcome = gate();
    EXPECT_EQ(outcome.code, 3) << outcome;
    return box.workload().at("problem").dump();
  }

  double current(std::string_view metric) const { return box.check(metric).at("current"); }

  /// Starts a gate of a part that hangs where no signal of the gate's can reach it.
  Outcome gate_far_part(const std::string& then, const std::string& keys = "") const {
    suite(
        "echo $PERFGATE_RUN > folder.new; mv folder.new folder\n"
        "until [ -e leave ]; do sleep 0.05; done",
        k_on_host + keys);
    return sh(
        R"(perfgate run s.toml >&2 & gate=$!
until [ -e folder ]; do sleep 0.05; done
PERFGATE_RUN=$(cat folder) perfgate node --name far -- sh hang & far=$!
until [ -e pid ]; do sleep 0.05; done
)" + then +
        "\nwait $gate; echo $?; kill -0 $(cat pid) || echo ended; wait $far; ls -A perfgate-out");
  }

  static constexpr const char* k_on_host = "source = 'host'\nruns = 1\n";
};

TEST_F(Nodes, OutsideAGateOneJustRunsItsCommandAndSaysSo) {
  const Outcome outcome = sh("echo in | perfgate node -- sh -c 'cat; exit 7'");
  EXPECT_EQ(outcome.code, 7);
  EXPECT_EQ(outcome.out, "in\n");
  EXPECT_THAT(outcome.err, HasSubstr("PERFGATE_RUN is not set"));
}

TEST_F(Nodes, OneOfARunThatIsOverStartsNothing) {
  const Outcome outcome = sh("PERFGATE_RUN=$PWD/gone perfgate node -- touch ran");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.err, HasSubstr("its run is over, or the folder is not shared"));
  EXPECT_FALSE(box.has("ran"));
}

TEST_F(Nodes, GiveTheMemoryOfTheirProgramsAndNotOfTheLauncher) {
  suite(R"(python3 -c 'b"x" * 600_000_000'
node a true & node b perfgate node -- python3 -c 'b"x" * 200_000_000'; wait)");
  ASSERT_EQ(gate().code, 0);
  EXPECT_GT(current("peak_rss"), 200e6);
  EXPECT_LT(current("peak_rss"), 300e6);
}

TEST_F(Nodes, ThatRunOneAfterAnotherAddUp) {
  suite("node a sleep 0.3; node b sleep 0.3",
        std::string(k_on_host) + "budgets.wall_time.min = '600 ms'");
  EXPECT_EQ(gate().code, 0);
}

TEST_F(Nodes, ThatRunFewerThanInTheBaselineOrLeaveItsWindowNeverPass) {
  const auto note_after = [&](const std::string& script, const std::string& scope) {
    const std::string keys =
        std::string(k_on_host) + "locate = false\n" + scope + ".wall_time.max_increase = '100000%'";
    suite("node a python3 train.py 8 0.001 & node b python3 train.py 8 0.001; wait", keys);
    EXPECT_EQ(sh("perfgate bless s.toml").code, 0);
    EXPECT_THAT(gate().out, AllOf(HasSubstr("wall_time"), testing::Not(HasSubstr("parts still"))));
    suite("node a python3 train.py 8 0.001 & " + script + "; wait", keys);
    EXPECT_EQ(gate().code, 4);
    return box.workload().dump();
  };
  EXPECT_THAT(note_after("true", "budgets"), HasSubstr("only 1 of 2 parts still came"));
  EXPECT_THAT(
      note_after("node b true", "window = 'steps'\nbudgets"),
      AllOf(HasSubstr("only 1 of 2 parts still had the window"), HasSubstr("leaves out b")));
  EXPECT_THAT(note_after("node b true", "ranges.'Optimizer.step'"),
              HasSubstr("only 1 of 2 parts still had this range"));
}

TEST_F(Nodes, WithoutStepsStayOutOfAWindowOfSteps) {
  suite("node a sleep 0.1 & node b python3 train.py 12 0.001; wait",
        "source = 'host'\nruns = 2\nwindow = 'steps:skip=3'\nbudgets.step_count.min = 1\n"
        "budgets.step_time.min = '1 ms'");
  ASSERT_EQ(gate().code, 0);
  EXPECT_EQ(box.check("step_count").at("current_samples"), nlohmann::json({8, 8}));
  EXPECT_EQ(box.workload().at("window").at("spec"), "steps:skip=3");
  EXPECT_THAT(box.check("step_time").dump(), HasSubstr("the window holds only 1 of the 2 parts"));
}

TEST_F(Nodes, RunOnUntilTheSlowestHasItsMaxSteps) {
  // As a rank does, each fails once its peer is gone.
  box.write("rank", R"(echo $$ > $1; python3 train.py 1000000 $3 &
until [ -s $2 ]; do sleep 0.05; done; while kill -0 $(cat $2); do sleep 0.02; done; exit 1)");
  suite("node a sh rank a b 0.001 & node b sh rank b a 0.05; wait; exit 9",
        std::string(k_on_host) + "max_steps = 30\nbudgets.step_time.min = '25 ms'");
  const Outcome outcome = gate();
  ASSERT_EQ(outcome.code, 0) << outcome;
  EXPECT_EQ(box.workload().at("window").at("steps"), 30);
}

TEST_F(Nodes, ThatFailEndTheirPeersAndAreNamed) {
  EXPECT_THAT(problem("node a sh hang & node b sh -c 'until [ -e pid ]; do :; done; exit 5'; wait"),
              HasSubstr("\"on b, the workload exited with status 5\""));
  EXPECT_NE(sh("kill -0 $(cat pid)").code, 0);
}

TEST_F(Nodes, ThatTheLauncherCountsMustAllCome) {
  EXPECT_THAT(problem("export SLURM_STEP_NUM_TASKS=3 SLURM_STEP_ID=0 SLURM_STEP_NODELIST='n[1-3]'\n"
                      "SLURM_PROCID=0 node n1 true; SLURM_PROCID=2 node n3 true"),
              HasSubstr("no part came from task 1 of the 3 on n[1-3]; parts came from n1 and n3"));
  EXPECT_THAT(problem("perfgate node --name a --parts 2 -- true"),
              HasSubstr("only 1 of 2 parts came, from a"));
  EXPECT_THAT(problem("for x in a b a; do perfgate node --name $x --parts 2 -- true; done"),
              HasSubstr("only 3 of 4 parts came"));
}

TEST_F(Nodes, AreNotCountedByTheLauncherOfTheGateItself) {
  suite("node a true");
  EXPECT_EQ(sh("RANK=1 WORLD_SIZE=8 perfgate run s.toml").code, 0);
}

TEST_F(Nodes, OfTheFirstRunMustComeAgain) {
  EXPECT_THAT(problem("node a true; if mkdir once; then node b true; fi", "source = 'host'"),
              HasSubstr("this run has 1 part and the first had 2: none came from b"));
}

TEST_F(Nodes, ThatMissTheRunSaySoThroughTheLog) {
  EXPECT_THAT(problem("node a true; env -u PERFGATE_RUN perfgate node --name b -- true"),
              AllOf(HasSubstr("b is no part of a run"), HasSubstr("mpirun -x")));
}

TEST_F(Nodes, ThatAreCutShortOrOfAnotherRunAreNamed) {
  EXPECT_THAT(
      problem("node a true; cp $PERFGATE_RUN/*.done old; truncate -s -1 $PERFGATE_RUN/*.done"),
      HasSubstr("on a, the part cannot be read: it is damaged or cut short"));
  EXPECT_THAT(problem("node b true; cp old $PERFGATE_RUN/*.done"),
              HasSubstr("on b, the part is of another run"));
  EXPECT_THAT(problem("node c true; sed -i '1s/layout/lay/' $PERFGATE_RUN/*.done"),
              HasSubstr("use the gate's own perfgate on every node"));
}

TEST_F(Nodes, ThatOutliveTheirLauncherAreLate) {
  EXPECT_EQ(gate_far_part("touch leave").out.substr(0, 8), "3\nended\n");
  EXPECT_THAT(box.workload().dump(), HasSubstr("on far, the part was still running"));
}

TEST_F(Nodes, EndWithACancelledGate) {
  EXPECT_EQ(gate_far_part("kill $gate").out, "143\nended\nlogs\n");
}

TEST_F(Nodes, EndSoonAfterAKilledGate) {
  EXPECT_EQ(gate_far_part("kill -9 $gate; wait $far").out, "137\nended\nlogs\n");
}

TEST_F(Nodes, EndAtTheTimeout) {
  EXPECT_THAT(gate_far_part("", "timeout = '3s'").out, testing::StartsWith("3\nended\n"));
  EXPECT_THAT(box.workload().dump(),
              HasSubstr("timed out after 3.00 s, and had not finished on far"));
}

TEST_F(Nodes, AreAskedForWhereAScriptStartsALauncherWithoutThem) {
  ASSERT_EQ(sh("ln -s $(command -v sleep) srun").code, 0);
  EXPECT_THAT(problem("srun 1"), HasSubstr("have srun start 'perfgate node -- COMMAND'"));
  EXPECT_THAT(sh("perfgate init -- srun 1").err, HasSubstr("run init on the program alone"));
}

TEST_F(Nodes, FindTheGatesFoldersInTheWordsOfAnArray) {
  box.write("s.toml", R"([[workload]]
name = "w"
source = "host"
runs = 1
command = ["env", "-i", "PERFGATE_RUN=${PERFGATE_RUN}", "${PERFGATE_PREFIX}/bin/perfgate", "node",
           "--", "/bin/sh", "-c", "ls shared -A > seen"]
budgets.peak_rss.max = "1 GB")");
  const Outcome outcome = sh("PERFGATE_SHARED_DIR=shared perfgate run s.toml; ls -A shared");
  ASSERT_THAT(outcome.out, HasSubstr("PASSED")) << outcome;
  EXPECT_THAT(outcome.out, Not(HasSubstr(".perfgate-run-")));
  EXPECT_THAT(box.read("seen"), HasSubstr(".perfgate-run-"));
}

TEST_F(Nodes, KeepTheirSecretsOutOfTheReport) {
  const std::string told = problem("MY_TOKEN=hunter2hunter2 node a hunter2hunter2");
  EXPECT_THAT(told, AllOf(HasSubstr("on a, cannot start"), Not(HasSubstr("hunter2"))));
}

TEST_F(Nodes, OfAPairedRunNameTheLineThatGotSlowerOnOneOfThem) {
  box.write("work.py", R"(import sys, time, torch
optimizer = torch.optim.Optimizer()
for step in range(12):
    torch.autograd.forward()
    time.sleep(0.002)
    optimizer.step()
)");
  suite("node a python3 work.py a & node b python3 work.py b; wait",
        "source = 'host'\nruns = 3\nwindow = 'steps'\nbudgets.step_time.max_increase = '100%'");
  const Outcome outcome =
      sh(R"(mkdir base head; cp -r torch work.py job.sh s.toml base; cp -r base/* head
sed -i '5a\    time.sleep(0.1 * (sys.argv[1] == "b"))' head/work.py
cd head; perfgate run s.toml --against ../base --out ../perfgate-out)");
  ASSERT_EQ(outcome.code, 1) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("work.py:6"));
  EXPECT_THAT(box.workload().dump(), HasSubstr("cannot be paused together"));
}

TEST_F(Nodes, OfARealTorchrunJobAreEndedTogetherAtMaxSteps) {
  if (!current_variables().contains("PERFGATE_TEST_PYTHON")) {
    GTEST_SKIP() << "set PERFGATE_TEST_PYTHON to a Python that has PyTorch";
  }
  std::filesystem::remove_all(box / "torch");
  suite("STEPS=1000000 sh $SOURCE/tests/gpu/programs/two_nodes.sh $PERFGATE_TEST_PYTHON parts",
        std::string(k_on_host) + "max_steps = 10\nbudgets.data_wait_time.min = '400 ms'");
  const Outcome outcome = gate();
  ASSERT_EQ(outcome.code, 0) << outcome;
  EXPECT_EQ(box.workload().at("window").at("steps"), 10);
}

/// On the stand-ins for CUDA and NVML.
class GpuNodes : public Nodes {
 protected:
  void SetUp() override {
    if (!built_with_cuda()) {
      GTEST_SKIP() << "built without CUDA";
    }
    Nodes::SetUp();
  }

  static std::string on_gpu(const std::string& script) {
    return fmt::format(
        "export LD_LIBRARY_PATH='{0}':$LD_LIBRARY_PATH PERFGATE_CUPTI='{0}/libcupti.so.13'\n{1}",
        built_file("checks/stand-in-cuda").string(), script);
  }
};

TEST_F(GpuNodes, GiveTheCountsOfALocalRunAndHaveLightRuns) {
  const std::string keys = "runs = 2\nbudgets.kernel_count.min = 1\nbudgets.sync_count.min = 1";
  suite(on_gpu("hazard_workload many & hazard_workload plain; wait"), keys);
  ASSERT_EQ(gate().code, 0);
  const std::pair local(current("kernel_count"), current("sync_count"));
  suite(on_gpu("node a hazard_workload many & node b hazard_workload plain & node c true; wait"),
        keys);
  const Outcome outcome = gate();
  ASSERT_EQ(outcome.code, 0) << outcome;
  EXPECT_EQ(std::pair(current("kernel_count"), current("sync_count")), local);
  EXPECT_THAT(outcome.err, HasSubstr("light run 2"));
}

TEST_F(GpuNodes, LeaveNoWorkUnmeasured) {
  EXPECT_THAT(problem(on_gpu("node a hazard_workload plain; hazard_workload plain"), "runs = 1"),
              HasSubstr("a process outside 'perfgate node' used a GPU"));
  EXPECT_THAT(problem(on_gpu("node a hazard_workload plain\n"
                             "STAND_IN_FAULT=dropped node b hazard_workload many"),
                      "runs = 1"),
              AllOf(HasSubstr("on b, "), HasSubstr("records were lost")));
  EXPECT_THAT(problem("node a true", "runs = 1"),
              HasSubstr("no process of the workload initialised"));
}

TEST_F(GpuNodes, HaveARunTakenAgainIfTheirGpuWasThrottled) {
  box.write("gpu1", "");
  suite(on_gpu("if mkdir once; then set_gpu 1 throttle 64; else set_gpu 1; fi\n"
               "node a hazard_workload lingering"),
        "runs = 1");
  const Outcome outcome = gate();
  EXPECT_EQ(outcome.code, 0) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("discarding the run: on a, GPU 1 was throttled"));
}

}  // namespace
}  // namespace perfgate::test
