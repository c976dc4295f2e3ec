#include "tests/gpu/gpu_test.hpp"

namespace perfgate::test {
namespace {

class GpuSteps : public TorchTest {
 protected:
  /// Blesses one of our suites and gates it unchanged and with `variable` set.
  void expect_catch(const std::string& suite, const std::string& variable) {
    const std::string run = "perfgate run $SOURCE/suites/" + suite + ".toml";
    ASSERT_EQ(show("perfgate bless $SOURCE/suites/" + suite + ".toml"), 0);
    EXPECT_EQ(show(run), 0);
    EXPECT_EQ(show(variable + " " + run), 1);
  }
};

TEST_F(GpuSteps, AnEndlessFlaxLoopIsEndedAndGated) {
  NEEDS("flax");
  expect_catch("jax", "PRECISION=highest");
  EXPECT_EQ(box.workload()["window"]["steps"], 200);
  EXPECT_EQ(box.workload()["window"]["steps_from"]["name"], "jit_train_step");
  EXPECT_EQ(box.check("kernel_time")["verdict"], "regressed");
}

TEST_F(GpuSteps, EachTokenIsAStep) {
  expect_catch("serving", "PICK_ON=host");
  EXPECT_EQ(box.workload()["window"]["steps_from"]["kind"], "kernels");
  EXPECT_EQ(box.check("tokens_per_s", "figure")["verdict"], "regressed");
}

TEST_F(GpuSteps, OnlyTheSlowCasesOfKernelTestsFail) {
  NEEDS("pytest_benchmark");
  expect_catch("kernels", "MAX_WARPS=1");
  const nlohmann::json checks = box.workload()["checks"];
  const auto failed = std::ranges::count(checks, "regressed", [](const auto& check) {
    return check["verdict"].template get<std::string>();
  });
  EXPECT_GT(failed, 0);
  EXPECT_LT(2 * failed, checks.size());
  EXPECT_EQ(box.check("kernel_time", "benchmark:test_rms_norm[16384-float32]")["verdict"],
            "regressed");
  EXPECT_EQ(box.check("kernel_time", "benchmark:test_rms_norm[512-float32]")["verdict"], "passed");
}

}  // namespace
}  // namespace perfgate::test
