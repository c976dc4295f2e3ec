#include "tests/framework/importers/text/reading.hpp"

namespace perfgate::test {
namespace {

std::string summary(const std::string& tag, const std::string& value) {
  return R"({"tag": ")" + tag + R"(", "data": [{"name": "value", "value": ")" + value + "\"}]}";
}

Trace trace_of_states(const std::string& states) {
  return import_text(nvbench_importer(), R"({"devices": [{"id": 0, "name": "Idle GPU"},
      {"id": 1, "name": "Example GPU"}], "benchmarks": [{"name": "copy", "states": [)" +
                                             states + "]}]}");
}

TEST(NvBench, NamesAStateAndTakesItsColdTimes) {
  const Trace trace = trace_of_states(
      R"({"name": "Device=1 N=8", "device": 1, "summaries": [)" +
      summary("nv/cold/sample_size", "40") + "," + summary("nv/cold/time/cpu/mean", "0.5") + "," +
      summary("nv/cold/time/gpu/mean", "0.25") + "," + summary("nv/batch/time/gpu/mean", "0.125") +
      "," + summary("user/hits", "7") + "," + summary("nv/cold/bw/item_rate", "inf") + "]}");
  EXPECT_EQ(trace.environment.gpu, "Example GPU");
  const BenchmarkResult& result = trace.benchmarks.at(0);
  EXPECT_EQ(result.name, "copy/Device=0 N=8");
  EXPECT_EQ(result.repetitions, 40U);
  EXPECT_THAT(result.values, ElementsAre(Pair("batch_time", 1.25e8), Pair("cpu_time", 5e8),
                                         Pair("real_time", 2.5e8), Pair("user/hits", 7)));
}

TEST(NvBench, ReadsFilesFromBeforeVersionOne) {
  const Trace trace =
      import_text(nvbench_importer(), R"x({"benchmarks": [{"name": "copy", "states": {
      "Device=2 N=8": {"device": 2, "summaries": {"Average GPU Time (Cold)": {"value": {"value": "0.25"}},
                                                  "Number of Samples (Cold)": {"value": {"value": 40}}}},
      "Device=2 N=9": {"device": 2, "summaries": null, "is_skipped": true}}}]})x");
  EXPECT_EQ(trace.benchmarks.at(0).name, "copy/Device=0 N=8");
  EXPECT_EQ(trace.benchmarks.at(0).repetitions, 40U);
  EXPECT_THAT(trace.benchmarks.at(0).values, ElementsAre(Pair("real_time", 2.5e8)));
  EXPECT_EQ(trace.benchmarks.at(1).state, BenchmarkResult::State::skipped);
}

TEST(NvBench, NumbersTheDevicesThatWereUsedFromZero) {
  const Trace trace = trace_of_states(R"({"name": "Device=12 N=1", "device": 12},
      {"name": "Device=5", "device": 5}, {"name": "N=1", "device": null})");
  const auto named = [](const char* name) { return testing::Field(&BenchmarkResult::name, name); };
  EXPECT_THAT(trace.benchmarks,
              ElementsAre(named("copy/Device=1 N=1"), named("copy/Device=0"), named("copy/N=1")));
}

TEST(NvBench, TellsSkippedStatesFromThoseThatThrewOrHaveNoTime) {
  using enum BenchmarkResult::State;
  const Trace trace = trace_of_states(R"(
      {"name": "a", "summaries": null, "is_skipped": true, "skip_reason": "Too large"},
      {"name": "b", "summaries": null, "is_skipped": true, "skip_reason": "Unexpected error: boom"},
      {"name": "b", "summaries": [], "is_skipped": false})");
  ASSERT_EQ(trace.benchmarks.size(), 3U);
  EXPECT_EQ(trace.benchmarks[0].state, skipped);
  EXPECT_EQ(trace.benchmarks[1].state, failed);
  EXPECT_EQ(trace.benchmarks[2].state, failed);
  EXPECT_EQ(trace.benchmarks[2].name, "copy/b #2");
}

TEST_F(TextCorpus, NvBenchFilesGiveTheirMeans) {
  for (const char* name : {"nvbench/nvbench-ref.json", "nvbench/nvbench-cmp.json"}) {
    const Trace trace = import(nvbench_importer(), name);
    ASSERT_EQ(trace.benchmarks.size(), expected[name]["state_count"]);
    for (std::size_t i = 0; i < trace.benchmarks.size(); ++i) {
      const BenchmarkResult& result = trace.benchmarks[i];
      const nlohmann::json& figures = expected[name]["benchmarks"][i];
      EXPECT_EQ(result.name,
                figures["name"].get<std::string>() + "/" + figures["state"].get<std::string>());
      EXPECT_EQ(result.state == BenchmarkResult::State::skipped, figures["skipped"]);
      if (!figures["skipped"]) {
        EXPECT_EQ(result.repetitions, figures["repetitions"]);
        EXPECT_DOUBLE_EQ(result.values.at("real_time"), figures["cold_gpu_mean_ns"]);
        EXPECT_DOUBLE_EQ(result.values.at("cpu_time"), figures["cold_cpu_mean_ns"]);
      }
    }
  }
}

}  // namespace
}  // namespace perfgate::test
