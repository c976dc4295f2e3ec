#include <gmock/gmock.h>

#include <chrono>

#include "framework/metrics/groups.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/trace/trace_view.hpp"
#include "tests/reporters/stats/stats_of.hpp"
#include "tests/support/arbitrary_trace.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;

TEST(KernelsReport, GivesEveryStatisticWithTheLongestTotalFirstAndTiesByName) {
  const Trace trace = TraceBuilder{}
                          .kernel("z", 0ns, 20ns)
                          .kernel("a", 20ns, 40ns)
                          .kernel("k", 40ns, 50ns)
                          .kernel("k", 50ns, 60ns)
                          .kernel("k", 60ns, 70ns)
                          .kernel("k", 70ns, 100ns)
                          .build();
  EXPECT_EQ(
      columns_of(report_of(trace, "kernels"), {"name", "share", "total_ns", "count", "mean_ns",
                                               "median_ns", "min_ns", "max_ns", "stddev_ns"}),
      "k 0.6 60 4 15 10 10 30 10; a 0.2 20 1 20 20 20 20 -; z 0.2 20 1 20 20 20 20 -");
}

TEST(KernelsReport, KeepsTheStoredNameAndGivesNoShareOfNoTime) {
  const Trace trace = TraceBuilder{}.kernel("_Z4stepPf", 5ns, 5ns).build();
  EXPECT_EQ(columns_of(report_of(trace, "kernels"), {"name", "demangled", "count", "share"}),
            "_Z4stepPf step(float*) 1 -");
}

TEST(KernelsReport, SplitsByGridAndBlockAndLeavesAnUnknownShapeOut) {
  const Trace trace = TraceBuilder{}
                          .shape({{8, 2, 1}, {64, 1, 1}})
                          .kernel("k", 0ns, 9ns)
                          .shape({{8, 2, 1}, {32, 1, 1}})
                          .kernel("k", 0ns, 3ns)
                          .kernel("k", 0ns, 3ns)
                          .shape({})
                          .kernel("k", 0ns, 1ns)
                          .build();
  EXPECT_EQ(
      columns_of(report_of(trace, "kernels_by_shape"), {"grid_x", "grid_y", "block_x", "count"}),
      "8 2 64 1; 8 2 32 2; - - - 1");
}

TEST(KernelsReport, HasLaunchesButNoTimesFromCounters) {
  Trace trace = TraceBuilder{}.captured({Activity::counters}).build();
  const NameId kernel = trace.names.intern("k");
  trace.counters = {{kernel, 0, "ipc", "", 3, 1, 2, 1.5},
                    {kernel, 0, "hit", "%", 3, 50, 50, 50},
                    {kernel, 1, "ipc", "", 2, 1, 1, 1}};
  const nlohmann::json stats = stats_json(trace);
  EXPECT_EQ(columns_of(stats.at("kernels"), {"name", "count", "total_ns"}), "k 5 -");
  EXPECT_EQ(stats.at("metrics").dump(), R"({"kernel_count":5})");
  EXPECT_EQ(columns_of(stats.at("counters"), {"device", "metric", "unit", "mean"}),
            "0 hit % 50; 0 ipc - 1.5; 1 ipc - 1");
}

TEST(DevicesReport, CountsOverlapsOnceAndWholeGraphsAsBusy) {
  const Trace trace = TraceBuilder{}
                          .kernel("a", 0ns, 10ns)
                          .kernel("b", 5ns, 15ns)
                          .graph_run(30ns, 40ns)
                          .device(3)
                          .memset(1, 7ns, 9ns)
                          .build();
  EXPECT_EQ(columns_of(report_of(trace, "devices"),
                       {"id", "busy_ns", "span_ns", "idle_fraction", "kernel_count"}),
            "0 25 40 0.375 2; 3 2 2 0 0");
}

TEST(CopyReports, NeverTakeAnUnknownSizeForZero) {
  const Trace trace = TraceBuilder{}
                          .copy(CopyKind::h2d, 100, 0ns, 8ns, HostMemory::pageable)
                          .copy(CopyKind::h2d, 50, 0ns, 1ns)
                          .copy(CopyKind::h2d, std::nullopt, 0ns, 3ns)
                          .memset(7, 0ns, 2ns)
                          .build();
  EXPECT_EQ(columns_of(report_of(trace, "copy_time"), {"direction", "host_memory", "total_ns"}),
            "h2d pageable 8; h2d pinned 4; memset - 2");
  EXPECT_EQ(columns_of(report_of(trace, "copy_size"),
                       {"host_memory", "count", "total_bytes", "max_bytes", "share"}),
            "pageable 1 100 100 -; - 1 7 7 -; pinned 2 - - -");
}

TEST(LibrariesReport, GivesSharesOfAllKernelTimeAndSaysThatItInfers) {
  const Trace trace =
      TraceBuilder{}.kernel("mine", 0ns, 30ns).kernel("ampere_sgemm_64x32_nn", 0ns, 10ns).build();
  EXPECT_EQ(
      columns_of(report_of(trace, "libraries"), {"library", "family", "share", "inferred_from"}),
      "cuBLAS gemm 0.25 kernel names");
  EXPECT_EQ(columns_of(report_of(trace, "classes"), {"name", "total_ns"}),
            "other 30; matrix product 10");
}

TEST(RangesReport, OwnsWorkByLaunchOnceAndOnlyInItsProcess) {
  const Trace trace = TraceBuilder{}
                          .range("r", 0ns, 10ns)
                          .thread(2)
                          .range("r", 2ns, 8ns)
                          .launch("in", 5ns, 100ns, 107ns)
                          .copy(CopyKind::h2d, 1, 110ns, 112ns)
                          .launch("late", 10ns, 120ns, 130ns)
                          .process(2)
                          .launch("foreign", 5ns, 6ns, 7ns)
                          .build();
  EXPECT_EQ(
      columns_of(report_of(trace, "ranges"), {"count", "total_ns", "kernel_count", "kernel_time_ns",
                                              "memcpy_count", "gpu_time_ns"}),
      "2 16 1 7 1 9");
}

TEST(RangesReport, HasNoGpuFiguresIfTheGpuWasNotTraced) {
  const Trace trace = TraceBuilder{}.captured({Activity::ranges}).range("r", 0ns, 10ns).build();
  EXPECT_EQ(columns_of(report_of(trace, "ranges"), {"total_ns", "kernel_count", "gpu_time_ns"}),
            "10 - -");
}

TEST(RangesReport, AgreesWithTheScopesOfBudgets) {
  EXPECT_TRUE(rc::check([] {
    const Trace trace = arbitrary_trace();
    const TraceView all = *select_window(trace, {});
    for (const nlohmann::json& row : report_of(trace, "ranges")) {
      const TraceView owned = *select_scope(all, {Scope::Kind::range, row.at("name")});
      RC_ASSERT(row.at("kernel_count").get<std::size_t>() == owned.kernels.size());
      RC_ASSERT(row.at("kernel_time_ns").get<double>() ==
                find_metric("kernel_time")->measure(owned).value());
      RC_ASSERT(row.at("memcpy_count").get<double>() ==
                find_metric("memcpy_count")->measure(owned).value());
    }
  }));
}

TEST(GapsReport, NamesWhatSurroundsTheLongestAndTheRangeThatFillsIt) {
  const Trace trace = TraceBuilder{}
                          .range("step", 0ms, 9ms)
                          .range("tail", 0ms, 2ms)
                          .range("load", 2ms, 6ms)
                          .kernel("long", 0ms, 1ms)
                          .kernel("hidden", 100us, 200us)
                          .copy(CopyKind::h2d, 1, 6ms, 7ms)
                          .kernel("last", 7010us, 8ms)
                          .device(1)
                          .kernel("elsewhere", 2ms, 6ms)
                          .build();
  EXPECT_EQ(
      columns_of(report_of(trace, "gaps"),
                 {"kind", "size", "total_ns", "duration_ns", "previous", "next", "range"}),
      "size 1 to 10 ms 5000000 - - - -; size 10 to 100 \u00b5s 10000 - - - -; "
      "longest - - 5000000 long host to device load; longest - - 10000 host to device last step");
}

TEST(GapsReport, AgreesWithTheIdleReportOnCauseAndRange) {
  TraceBuilder builder;
  builder.range("step 7", 0ms, 9ms).launch("a", 0ms, 0ms, 1ms).launch("b", 8ms, 8ms, 9ms);
  builder.range("DataLoader.__next__", 1ms, 8ms).thread(2).range("logger", 2ms, 7ms);
  const Trace trace = builder.build();
  EXPECT_EQ(columns_of(report_of(trace, "idle"), {"cause", "range"}), "data step #");
  EXPECT_EQ(columns_of(report_of(trace, "gaps"), {"cause", "range"}), "- -; data step #");
}

TEST(GapsReport, KeepsTheTenLongestAndEveryDigitOfTheirStart) {
  TraceBuilder builder;
  for (int i = 0; i < 14; ++i) {
    builder.kernel("k", 1'800'000'000s + i * i * 10ns, 1'800'000'000s + i * i * 10ns + 1ns);
  }
  const nlohmann::json rows = report_of(builder.build(), "gaps");
  ASSERT_EQ(rows.size(), 11U);
  EXPECT_EQ(rows[1].at("start_ns").dump(), "1800000000000001441");
  EXPECT_EQ(rows[10].at("duration_ns"), 69);
}

TEST(SamplesReport, CoversTheWindowAndOnlyReadingsThatExist) {
  Trace trace = TraceBuilder{}
                    .captured({Activity::ranges, Activity::device_samples})
                    .range("w", 0ns, 10ns)
                    .build();
  trace.device_samples = {{.time = 1ns, .milliwatts = 100'000, .throttle_reasons = 0},
                          {.time = 2ns,
                           .milliwatts = 300'000,
                           .throttle_reasons = throttle::k_power_cap | throttle::k_sync_boost},
                          {.time = 10ns, .milliwatts = 900'000, .celsius = 80}};
  EXPECT_EQ(columns_of(report_of(trace, "samples", {.window = parse_window("nvtx:w")}),
                       {"reading", "unit", "mean", "max", "reason", "share"}),
            "power W 200 300 - -; throttle - - - none 0.5; throttle - - - power cap 0.5; throttle "
            "- - - sync boost 0.5");
}

TEST(BenchmarksReport, GivesEachResultOnlyTheFiguresThatItHas) {
  Trace trace = TraceBuilder{}.captured({Activity::benchmarks}).build();
  trace.benchmarks = {
      {.name = "g", .repetitions = 10, .values = {{"real_time", 1.5}, {"name", 4}}},
      {.name = "n",
       .statistic = BenchmarkResult::Statistic::mean,
       .repetitions = 3,
       .values = {{"real_time", 2}}},
      {.name = "f", .state = BenchmarkResult::State::failed, .message = "no input"}};
  const nlohmann::json stats = stats_json(trace);
  EXPECT_EQ(stats.size(), 2U);
  EXPECT_EQ(columns_of(stats.at("benchmarks"), {"name", "state", "repetitions", "median_ns",
                                                "mean_ns", "message", "counters"}),
            R"(g measured 10 1.5 - - {"name":4}; n measured 3 - 2 - -; f failed 0 - - no input -)");
}

TEST(CopyReports, CountEachCopyOfABatchAndKnowOnlyTheirMeanSize) {
  Trace trace = TraceBuilder{}
                    .range("upload", 0ns, 100ns)
                    .copy(CopyKind::h2d, 700, 10ns, 20ns)
                    .copy(CopyKind::h2d, 100, 30ns, 40ns)
                    .build();
  trace.copies[0].count = 7;
  EXPECT_EQ(columns_of(report_of(trace, "copy_size"),
                       {"count", "total_bytes", "mean_bytes", "max_bytes"}),
            "8 800 100 -");
  EXPECT_EQ(columns_of(report_of(trace, "ranges"), {"memcpy_count"}), "8");
}

TEST(KernelsReport, LeavesOutTheWaitForAPredecessor) {
  Trace trace =
      TraceBuilder{}.range("all", 0ns, 50ns).kernel("k", 0ns, 10ns).kernel("k", 4ns, 20ns).build();
  trace.kernels[1].awaited = 0;
  for (const char* report : {"kernels", "kernels_by_shape", "classes"}) {
    EXPECT_EQ(columns_of(report_of(trace, report), {"total_ns"}), "20") << report;
  }
  EXPECT_EQ(columns_of(report_of(trace, "ranges"), {"kernel_time_ns"}), "20");
}

TEST(BenchmarksReport, HasAColumnInCsvForEachCounterOfAnyResult) {
  Trace trace = TraceBuilder{}.captured({Activity::benchmarks}).build();
  trace.benchmarks = {{.name = "a", .values = {{"hits", 1}, {"rows", 2}}},
                      {.name = "b"},
                      {.name = "c", .values = {{"misses", 3}}}};
  EXPECT_THAT(render_stats(trace, {.reports = {"benchmarks"}, .format = StatsFormat::csv}),
              testing::EndsWith(
                  "batch_time_ns,counters.hits,counters.misses,counters.rows\r\n"
                  "a,measured,,0,,,,,1,,2\r\nb,measured,,0,,,,,,,\r\nc,measured,,0,,,,,,3,\r\n"));
}

}  // namespace
}  // namespace perfgate::test
