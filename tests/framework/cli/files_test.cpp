// The commands that read files: diff, stats and export.

#include "tests/support/files.hpp"

#include <fmt/format.h>

#include "tests/framework/cli/fixtures.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;

class FileCommands : public RecordedTest {
 protected:
  /// The output of a command that prints JSON and exits with `code`.
  json json_of(const std::string& arguments, int code = 0) const {
    const Outcome outcome = box.sh("perfgate " + arguments + " --format json");
    EXPECT_THAT(outcome, Exits(code));
    return json::parse(outcome.out);
  }

  static std::map<std::string, std::string> verdicts(const json& report) {
    std::map<std::string, std::string> by_metric;
    for (const json& check : report["workloads"][0]["checks"]) {
      by_metric[check["metric"]] = check["verdict"];
    }
    return by_metric;
  }
};

TEST_F(FileCommands, DiffJudgesTwoSetsOfRuns) {
  record_times("a", {100, 101, 100});
  record_times("b", {120, 121, 120});
  const json report = json_of("diff 'a/*' 'b/*'", 1);
  EXPECT_EQ(verdicts(report)["kernel_time"], "regressed");
  EXPECT_EQ(report["workloads"][0]["kernel_diff"]["changes"][0]["label"], "gemm");
  EXPECT_EQ(verdicts(json_of("diff 'b/*' 'a/*'"))["kernel_time"], "improved");
  EXPECT_THAT(box.sh("perfgate diff 'a/*' 'b/*' --format markdown").out,
              HasSubstr("| **regressed** | `kernel_time`"));
}

TEST_F(FileCommands, DiffOfOneRunASideDecidesCountsButNotTimes) {
  record_times("a", {100});
  record_times("b", {200});
  const json report = json_of("diff a/* b/*", 4);
  EXPECT_EQ(report["outcome"], "inconclusive");
  EXPECT_EQ(verdicts(report)["kernel_count"], "passed");
  EXPECT_EQ(report["workloads"][0]["checks"][0]["change"],
            json::parse(R"({"estimate": 1, "relative": true, "interval": null})"));

  record_times("b", {101});
  EXPECT_THAT(box.sh("perfgate diff a/* b/*"), Exits(0));
  EXPECT_THAT(box.sh("perfgate diff a/* b/* --strict"), Exits(4));

  record("b", {TraceBuilder().kernel("gemm", 0us, 50us).kernel("gemm", 50us, 100us).build()});
  EXPECT_EQ(verdicts(json_of("diff a/* b/*", 1))["kernel_count"], "regressed");
}

TEST_F(FileCommands, DiffChecksOnlyWhatBothSidesRecorded) {
  record_times("a", {100});
  record("b", {TraceBuilder().captured({Activity::kernels}).kernel("gemm", 0us, 100us).build()});
  const json report = json_of("diff a/* b/*");
  EXPECT_FALSE(verdicts(report).contains("sync_count"));
  EXPECT_THAT(report["workloads"][0]["notes"].dump(), HasSubstr("sync_count"));
}

TEST_F(FileCommands, DiffNeverPassesATraceWithLosses) {
  Trace lossy = gemm_trace(100);
  lossy.losses.push_back({"3 records were lost"});
  record("a", {lossy});
  record_times("b", {100});
  EXPECT_THAT(box.sh("perfgate diff a/* b/*"), Exits(3));
  for (const std::string format : {"chrome", "sqlite"}) {
    EXPECT_THAT(
        box.sh("perfgate export a/* -o copy --format " + format + " && perfgate diff b/* copy"),
        Exits(3));
  }
}

TEST_F(FileCommands, DiffSeesKernelsThatHideInWholeGraphs) {
  const Trace plain = TraceBuilder().kernel("a", 0us, 10us).kernel("b", 10us, 100us).build();
  const Trace graphed = TraceBuilder().kernel("a", 0us, 10us).graph_run(10us, 105us).build();
  record("a", {plain, plain});
  record("b", {graphed, graphed});
  auto by_metric = verdicts(json_of("diff 'a/*' 'b/*'", 1));
  EXPECT_EQ(by_metric["kernel_time"], "passed");
  EXPECT_EQ(by_metric["gpu_busy_time"], "regressed");
}

TEST_F(FileCommands, AnExportStandsForItsTraceEverywhere) {
  record_times("a", {100});
  for (const std::string format : {"chrome", "sqlite"}) {
    ASSERT_THAT(box.sh("perfgate export a/* -o w/1 --format " + format + " && rm -f w/*.trace"),
                Exits(0));
    EXPECT_EQ(json_of("stats w/1")["metrics"], json_of("stats a/*")["metrics"]);
    box.write("s.toml",
              "[[workload]]\nname = 'w'\ntraces = 'w/1'\nbudgets.kernel_time = { max = '99 us' }");
    EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(1));
  }
  EXPECT_THAT(box.sh("perfgate export w/1 -o ./w/1 --format csv"), Exits(2));
}

TEST_F(FileCommands, BenchmarkResultsHaveNoExport) {
  box.write("b.json", R"({"benchmarks": [{"name": "b", "real_time": 1, "cpu_time": 1}]})");
  for (const std::string format : {"chrome", "sqlite", "csv"}) {
    EXPECT_THAT(box.sh("perfgate export b.json -o out --format " + format).err,
                HasSubstr("no events to export"));
    EXPECT_FALSE(box.has("out"));
  }
}

TEST_F(FileCommands, AnExportIsGzippedIfItsNameSaysSo) {
  record_times("a", {100});
  for (const std::string format : {"chrome", "sqlite", "csv"}) {
    const std::string command = "perfgate export a/* --format " + format + " -o";
    EXPECT_THAT(box.sh(fmt::format("{0} plain && {0} new/t.gz && gzip -dc new/t.gz | cmp - plain",
                                   command)),
                Exits(0));
    EXPECT_EQ(box.sh("ls -A new").out, "t.gz\n");
  }
  EXPECT_THAT(box.sh("perfgate export a/* --format csv -o -"), Exits(2));
  EXPECT_FALSE(box.has("-"));
}

TEST_F(FileCommands, DiffSaysToQuoteAGlobThatTheShellExpanded) {
  record_times("a", {100, 100});
  const Outcome outcome = box.sh("perfgate diff a/* a/*");
  EXPECT_THAT(outcome, Exits(2));
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("got 4 files"), HasSubstr("quote each glob")));
}

TEST_F(FileCommands, StatsJoinsRepeatedReportFlags) {
  record_times("a", {100});
  EXPECT_EQ(json_of("stats a/* --report kernels --report devices,gaps"),
            json_of("stats a/* --report kernels,devices,gaps"));
}

TEST_F(FileCommands, AFileThatIsNearlyReadableGetsItsOwnRemedy) {
  record_times("a", {100});
  ASSERT_THAT(box.sh("perfgate export a/* --format csv -o ours"), Exits(0));
  ASSERT_THAT(box.sh("perfgate diff a/* a/* --format json > report.json"), Exits(0));
  box.write("artifact", "PK\x03\x04 and more");
  box.write("console", "Running ./b\nBenchmark      Time             CPU   Iterations\n");
  for (const auto& [file, remedy] :
       std::map<std::string, std::string>{{"ours", "--format sqlite"},
                                          {"report.json", "perfgate profile"},
                                          {"artifact", "unzip"},
                                          {"console", "_format=json"}}) {
    const Outcome outcome = box.sh("perfgate stats " + file);
    EXPECT_THAT(outcome, Exits(2));
    EXPECT_THAT(outcome.err, HasSubstr(remedy));
  }
}

TEST_F(FileCommands, ANullDeviceNameIsNoModel) {
  box.write("t", R"({"deviceProperties": [{"id": 0, "name": null}], "traceEvents": [
      {"ph": "X", "cat": "kernel", "name": "k", "pid": 0, "tid": 7, "ts": 1, "dur": 2}]})");
  EXPECT_EQ(json_of("diff t t")["workloads"][0]["gpu"], "unknown");
}

TEST_F(FileCommands, BadFilesExitWithTwoAndNameTheFileAndTheCause) {
  record_times("a", {100});
  ASSERT_THAT(
      box.sh(
          R"(perfgate export a/* -o json --format chrome && perfgate export a/* -o db --format sqlite
                        head -c -9 a/* > cut.trace; head -c -9 json > cut.json; head -c -4096 db > cut.db
                        gzip -c json | head -c -9 > cut.gz; : > empty; echo '{"a": 1}' > other.json)"),
      Exits(0));
  for (const auto& [file, cause] : std::map<std::string, std::string>{{"cut.trace", "cut short"},
                                                                      {"cut.json", "cut short"},
                                                                      {"cut.db", "cut short"},
                                                                      {"cut.gz", "cut short"},
                                                                      {"empty", "is empty"},
                                                                      {"other.json", "no kind"}}) {
    for (const std::string command : {"stats ", "diff a/* ", "export -o out --format csv "}) {
      const Outcome outcome = box.sh(fmt::format("perfgate {}{}", command, file));
      EXPECT_THAT(outcome, Exits(2));
      EXPECT_THAT(outcome.err, AllOf(HasSubstr(file), HasSubstr(cause)));
      EXPECT_THAT(outcome.out, IsEmpty());
    }
  }
  EXPECT_FALSE(box.has("out"));
}

TEST_F(FileCommands, StatsGivesEveryCorpusFileItsFigures) {
  const std::optional<Path> list = corpus_file("expected.json");
  if (!list) {
    GTEST_SKIP() << "the corpus is absent; PERFGATE_CORPUS names its folder";
  }
  const json files = json::parse(read_file(*list))["files"];
  for (const auto& [name, figures] : files.items()) {
    SCOPED_TRACE(name);
    const std::string command = "stats '" + corpus_file(name).value().string() + "'";
    if (figures.value("truncated", false)) {
      EXPECT_THAT(box.sh("perfgate " + command), Exits(2));
      continue;
    }
    json stats = json_of(command);
    if (figures.contains("benchmarks")) {
      EXPECT_EQ(stats["benchmarks"].size(), figures["benchmarks"].size());
      continue;
    }
    EXPECT_EQ(stats["kernels"].size(), figures["distinct_kernels"]);
    EXPECT_EQ(stats["metrics"]["kernel_time"], figures["kernel_time_ns"]);
    EXPECT_EQ(stats["metrics"]["kernel_count"], figures["kernel_count"]);
    if (figures.value("top_kernel", json()).is_null()) {
      continue;
    }
    EXPECT_EQ(stats["kernels"][0]["name"], figures["top_kernel"]["name"]);
    EXPECT_EQ(stats["kernels"][0]["total_ns"], figures["top_kernel"]["time_ns"]);
    for (const auto& [direction, copies] : figures["memcpy"].items()) {
      EXPECT_EQ(stats["metrics"][direction + "_bytes"], copies["bytes"]);
    }
    const json graphs = figures.value("graph_trace", json::object());
    const json busy = graphs.value("gpu_busy_ns_with_graphs", figures["gpu_busy_ns"]);
    const json span = graphs.value("gpu_span_ns_with_graphs", figures["gpu_span_ns"]);
    EXPECT_EQ(stats["devices"].size(), busy.size());
    for (const json& device : stats["devices"]) {
      EXPECT_EQ(device["busy_ns"], busy[device["id"].dump()]);
      EXPECT_EQ(device["span_ns"], span[device["id"].dump()]);
    }
  }
}

}  // namespace
}  // namespace perfgate::test
