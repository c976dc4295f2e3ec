#include "framework/base/text.hpp"
#include "tests/framework/importers/metrics.hpp"
#include "tests/framework/importers/text/reading.hpp"

namespace perfgate::test {
namespace {

Trace pytest_results(const std::string& text) {
  return import_text(pytest_benchmark_importer(), text);
}

TEST(PytestBenchmark, ATestGivesItsMedianAndItsExtraNumbers) {
  const Trace trace = pytest_results(seed("pytest-benchmark.json"));
  const BenchmarkResult& result = trace.benchmarks.at(0);
  EXPECT_EQ(result.name, "test_scale[nan]");
  EXPECT_EQ(result.repetitions, 3);
  EXPECT_THAT(result.values, ElementsAre(Pair("real_time", 2e6), Pair("tokens", 128)));
  EXPECT_EQ(trace.environment.cpu, "Example CPU");
  EXPECT_EQ(trace.environment.machine, machine_fingerprint("runner"));
}

TEST(PytestBenchmark, NamesakesAreToldApartByTheirPlaces) {
  const Trace trace = pytest_results(seed("pytest-benchmark.json"));
  EXPECT_EQ(trace.benchmarks.at(1).name, "test_sum (tests/test_new.py)");
  EXPECT_EQ(trace.benchmarks.at(2).name, "test_sum (tests/test_old.py::TestRows)");
}

TEST(PytestBenchmark, ATestWithoutATimeIsNoGain) {
  for (const char* median : {"0", "NaN", "-1"}) {
    const Trace trace = pytest_results(replace_all(seed("pytest-benchmark.json"), "0.25", median));
    EXPECT_EQ(trace.benchmarks.at(2).state, BenchmarkResult::State::failed) << median;
    EXPECT_THAT(trace.benchmarks.at(2).values, IsEmpty());
  }
}

TEST(PytestBenchmark, LinesAroundTheJsonArePassedOverAndCountedInErrors) {
  const std::string text = seed("pytest-benchmark.json");
  EXPECT_TRUE(pytest_results("3 passed\n" + text + "Wrote {1} file\n") == pytest_results(text));
  EXPECT_THAT(
      error_of([&] { pytest_results("3 passed\n" + replace_all(text, "\"node\":", "node")); }),
      HasSubstr("line 3 is not valid JSON"));
  EXPECT_THAT(error_of([&] { pytest_results(text.substr(0, 400)); }), HasSubstr("cut short"));
}

}  // namespace
}  // namespace perfgate::test
