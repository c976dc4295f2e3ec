#include <fmt/format.h>

#include "framework/metrics/benchmarks.hpp"
#include "framework/runner/installation.hpp"
#include "tests/framework/cli/real_python.hpp"

namespace perfgate::test {
namespace {

template <typename Value>
auto named(const char* name, Value value) {
  return ::testing::Pair(name, value);
}

/// Real pytest, on the stand-in for CUDA, whose kernels take exactly as long as they are told.
class TestCases : public RealPython {
 protected:
  TestCases() : RealPython("pytest_benchmark") {
    copy_script("stand_in_gpu.py");
    copy_script("kernel_cases.py", "test_a.py");
  }

  void SetUp() override {
    if (!built_with_cuda()) {
      GTEST_SKIP() << "this build has no CUDA probe";
    }
    RealPython::SetUp();
  }

  /// $PYTEST loads only the plugins that it is given.
  Outcome on_gpu(const std::string& script) const {
    return box.sh(fmt::format(R"(export LD_LIBRARY_PATH='{0}' PERFGATE_CUPTI='{0}/libcupti.so.13'
export PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 PYTHON={1}
PYTEST="$PYTHON -m pytest -q"
{2})",
                              built_file("checks/stand-in-cuda").string(), k_python, script));
  }

  void suite(const std::string& arguments, const std::string& keys = "") const {
    box.write("s.toml", fmt::format("[[workload]]\nname = 'w'\nruns = 3\n"
                                    "command = '$PYTHON -m pytest -q {}'\n{}",
                                    arguments, keys));
  }

  /// The verdict of each check of the last gate, by its metric and scope.
  std::map<std::string, std::string> verdicts() const {
    std::map<std::string, std::string> all;
    const auto checks = box.workload().at("checks");
    for (const auto& check : checks) {
      all[check.at("metric").get<std::string>() + " " + check.at("scope").get<std::string>()] =
          check.at("verdict");
    }
    return all;
  }
};

constexpr const char* k_with_benchmark =
    "-p benchmark --benchmark-max-time=0.005 --benchmark-min-time=0.0002";

TEST_F(TestCases, ByDefaultOnlyTheBenchmarkThatGotSlowerFails) {
  suite(k_with_benchmark);
  ASSERT_THAT(on_gpu("perfgate bless s.toml"), Exits(0));
  EXPECT_THAT(on_gpu("SLOW=100 perfgate run s.toml"), Exits(1));
  EXPECT_THAT(verdicts(), ElementsAre(named("kernel_time benchmark:test_kernel[100]", "regressed"),
                                      named("kernel_time benchmark:test_kernel[50]", "passed")));
  EXPECT_EQ(box.check("kernel_time", "benchmark:test_kernel[100]").at("current"), 300e3);
  EXPECT_EQ(box.check("kernel_time", "benchmark:test_kernel[50]").at("current"), 50e3);
}

TEST_F(TestCases, PlainTestsAreRangesWithNamesOfTheirOwnInAnyWorker) {
  box.write("test_b.py",
            "from test_a import run\nclass TestB:\n"
            "  def test_other(self): run(30)\ndef test_other(): run(40)\n");
  ASSERT_THAT(on_gpu("perfgate profile -o before.trace -- $PYTEST &&"
                     "SLOW=40 perfgate profile -o after.trace -- $PYTEST -p xdist.plugin -n 2"),
              Exits(0));
  box.write("s.toml", "[[workload]]\nname = 'w'\ntraces = '${SIDE}?.trace'");
  box.sh("for n in 1 2 3; do cp before.trace a$n.trace; cp after.trace b$n.trace; done");
  EXPECT_THAT(box.sh("SIDE=a perfgate bless s.toml && SIDE=b perfgate run s.toml"), Exits(1));
  EXPECT_THAT(verdicts(), ::testing::UnorderedElementsAre(
                              named("kernel_time range:test_kernel[100]", "passed"),
                              named("kernel_time range:test_kernel[50]", "passed"),
                              named("kernel_time range:test_other (test_b.py)", "regressed"),
                              named("kernel_time range:test_other (test_b.py::TestB)", "passed")));
}

TEST_F(TestCases, AHostWorkloadHasTheHarnesssOwnTime) {
  suite(k_with_benchmark, "source = 'host'\nbenchmarks.'test_*'.real_time = { min = '50us' }");
  box.sh("sed -i 's/runs = 3/runs = 1/' s.toml");
  EXPECT_THAT(on_gpu("perfgate run s.toml"), Exits(0));
  EXPECT_THAT(verdicts(), ElementsAre(named("real_time benchmark:test_kernel[100]", "passed"),
                                      named("real_time benchmark:test_kernel[50]", "passed")));
}

TEST_F(TestCases, DoBenchGivesOneCallUnderANameThatTellsTheShapesApart) {
  std::filesystem::create_directory(box / "triton");
  copy_script("stand_in_triton.py", "triton/testing.py");
  copy_script("do_bench.py");
  const Outcome outcome = on_gpu("perfgate profile -o t.trace -- $PYTHON do_bench.py");
  ASSERT_THAT(outcome, Exits(0));
  EXPECT_EQ(outcome.out, "0.25\n0.5\n");
  trace = read_trace(box / "t.trace");
  std::vector<std::pair<std::string, double>> microseconds;
  for (const BenchmarkResult& result : benchmarks_in(select_window(trace, {}).value()).results) {
    microseconds.emplace_back(result.name, result.values.at("kernel_time") / 1000);
    EXPECT_EQ(result.values.at("kernel_count"), 1) << result.name;
    EXPECT_EQ(result.values.at("real_time"), result.name.ends_with("graph") ? 500e3 : 250e3);
  }
  EXPECT_THAT(
      microseconds,
      ElementsAre(named("softmax(10x8 float32, exact)", 10), named("softmax(20x8 float32)", 20),
                  named("softmax(30x8 float32)", 30), named("functional.softmax(40 float32)", 40),
                  named("backward(40 float32)", 10), named("backward(40 float32) #2", 10),
                  named("tuned_kernel(40 float32)", 45), named("warms_up()", 15),
                  named("launch(25)", 25), named("plot[n=35, provider=triton]", 35),
                  named("softmax(40 float32) in a graph", 40)));
}

}  // namespace
}  // namespace perfgate::test
