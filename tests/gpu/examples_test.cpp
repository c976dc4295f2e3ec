#include <cstdio>

#include "tests/gpu/gpu_test.hpp"

namespace perfgate::test {
namespace {

using GpuExamples = GpuTest;

TEST_F(GpuExamples, ReduceCatchesTheModuloKernel) {
  ASSERT_EQ(show("perfgate bless $SOURCE/suites/reduce.toml"), 0);
  EXPECT_EQ(show("perfgate run $SOURCE/suites/reduce.toml"), 0);
  EXPECT_EQ(box.check("h2d_bytes")["current"], 134'217'728);

  EXPECT_EQ(show("REDUCTION=modulo perfgate run $SOURCE/suites/reduce.toml"), 1);
  const nlohmann::json check = box.check("kernel_time", "kernel:reduce");
  EXPECT_EQ(check["verdict"], "regressed");
  EXPECT_EQ(box.workload()["kernel_diff"]["changes"][0]["label"], "reduce");

  const std::string log = box.read("perfgate-out/logs/reduce/sum/run-1.log");
  const double by_events = std::stod(log.substr(log.find("CUDA events: ") + 13)) * 1e6;
  const double by_probe = check["current_samples"][0];
  std::printf("run 1: %.3f ms by the probe, %.3f ms by CUDA events\n", by_probe / 1e6,
              by_events / 1e6);
  EXPECT_NEAR(by_probe / by_events, 1, 0.03);
}

TEST_F(GpuExamples, TwentyUnchangedGatesOfReduceAllPass) {
  ASSERT_EQ(box.sh("perfgate bless $SOURCE/suites/reduce.toml").code, 0);
  for (int gate = 1; gate <= 20; ++gate) {
    const Outcome outcome = box.sh("perfgate run --strict $SOURCE/suites/reduce.toml");
    EXPECT_EQ(outcome.code, 0) << outcome;
    std::printf(
        "gate %d: %s after %d runs, kernel time %+.2f%%\n", gate,
        box.workload()["outcome"].dump().c_str(), box.workload()["runs"].get<int>(),
        100 * box.check("kernel_time", "kernel:reduce")["change"]["estimate"].get<double>());
  }
}

TEST_F(GpuExamples, AKernelMadeTwoPercentSlowerFailsAOnePercentBudget) {
  box.write("s.toml", R"([[workload]]
name = "w"
command = ["cuda_workload", "compute", "${PERCENT:-100}"]
runs.max = 8
kernels.iterate.kernel_time.max_increase = "1%")");
  ASSERT_EQ(box.sh("perfgate bless s.toml").code, 0);
  EXPECT_EQ(show("perfgate run --strict s.toml"), 0);
  EXPECT_EQ(show("PERCENT=102 perfgate run s.toml"), 1);
  EXPECT_NEAR(box.check("kernel_time", "kernel:iterate")["change"]["estimate"].get<double>(), 0.02,
              0.005);
}

TEST_F(GpuExamples, InitFitsReduceWithLightRunsAndPairedRunsAgree) {
  ASSERT_EQ(show("perfgate init -- $PERFGATE_EXAMPLES/reduce"), 0);
  box.sh("sed -i 's/max = 15/max = 5/' perfgate.toml");
  ASSERT_EQ(show("perfgate calibrate perfgate.toml && perfgate bless >&2"), 0);
  EXPECT_EQ(show("perfgate run --strict perfgate.toml"), 0);
  EXPECT_EQ(box.check("wall_time")["run_kind"], "light");
  EXPECT_EQ(show("mkdir head base && cp perfgate.toml head && cp perfgate.toml base && cd head && "
                 "perfgate run perfgate.toml --against ../base"),
            0);
}

using GpuTraining = TorchTest;

TEST_F(GpuTraining, FillsEveryTableAndCountsKernelsAsTorchProfilerDoes) {
  const std::string example = " $SOURCE/examples/mnist/train.py --steps 40";
  ASSERT_EQ(show("perfgate profile --stats --trace cuda,nvtx,osrt,nvml -o t -- python3" + example),
            0);
  const auto stats_of = [&](const std::string& arguments) {
    return nlohmann::json::parse(box.sh("perfgate stats --format json " + arguments).out);
  };
  nlohmann::json ours = stats_of("t --report all --window nvtx:measure");
  for (const char* table :
       {"devices", "kernels", "kernels_by_shape", "copy_time", "copy_size", "api", "os", "ranges",
        "classes", "libraries", "idle", "gaps", "samples"}) {
    EXPECT_FALSE(ours[table].empty()) << table;
  }

  const Outcome torch = box.sh("python3 $SOURCE/tests/gpu/count_with_torch_profiler.py" + example);
  ASSERT_EQ(torch.code, 0) << torch;
  const int count = std::stoi(torch.out.substr(torch.out.find("kernels: ") + 9));
  std::printf("kernels: %d by torch.profiler, %d by the probe\n", count,
              ours["metrics"]["kernel_count"].get<int>());
  EXPECT_EQ(ours["metrics"]["kernel_count"], count);
  EXPECT_EQ(stats_of("torch.json")["metrics"]["kernel_count"], count);
}

TEST_F(GpuTraining, CatchesAStarvedLoader) {
  ASSERT_EQ(show("perfgate bless $SOURCE/suites/train.toml"), 0);
  EXPECT_EQ(show("perfgate run $SOURCE/suites/train.toml"), 0);
  EXPECT_EQ(show("NUM_WORKERS=1 perfgate run $SOURCE/suites/train.toml"), 1);
  EXPECT_EQ(box.check("gpu_idle_fraction")["verdict"], "regressed");
  EXPECT_EQ(box.check("kernel_time")["verdict"], "passed");
  EXPECT_EQ(box.check("kernel_count")["verdict"], "passed");
}

}  // namespace
}  // namespace perfgate::test
