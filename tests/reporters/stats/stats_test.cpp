#include "reporters/stats/stats.hpp"

#include <gmock/gmock.h>

#include <chrono>

#include "framework/base/text.hpp"
#include "tests/reporters/stats/stats_of.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

void add_training_step(TraceBuilder& builder, Nanos t, Nanos load) {
  builder.range("step", t, t + load + 900us).range("load", t, t + load);
  t += load;
  builder.call("cudaMemcpyAsync", t, t + 140us)
      .copy(CopyKind::h2d, 802'816, t + 20us, t + 120us, HostMemory::pageable)
      .range("forward", t + 150us, t + 300us)
      .shape({{392, 2, 1}, {128, 1, 1}})
      .launch("sm90_xmma_fprop_implicit_gemm_f32f32_tf32f32_f32_nhwckrsc_nhwc_cudnn", t + 160us,
              t + 170us, t + 400us + load / 500)
      .launch("nvjet_tst_64x32_64x16_2x1_v_bz_TNT", t + 200us, t + 420us, t + 510us)
      .shape({{98, 1, 1}, {256, 1, 1}})
      .launch(
          "void at::native::vectorized_elementwise_kernel<4, "
          "at::native::CUDAFunctor_add<float>>(int)",
          t + 250us, t + 512us, t + 520us)
      .call("cudaMemsetAsync", t + 310us, t + 315us)
      .memset(4096, t + 530us, t + 532us)
      .call("cudaStreamSynchronize", t + 320us, t + 540us);
}

Trace trace_for_every_report() {
  TraceBuilder builder;
  add_training_step(builder, 0ms, 4ms);
  add_training_step(builder, 5ms, 2ms);
  builder.rank(0).process(200).rank(1).launch("wait", 7ms, 7ms, 7100us);
  Trace trace = builder.build();
  trace.captured.add(
      {Activity::os_calls, Activity::device_samples, Activity::counters, Activity::benchmarks});
  const NameId poll = trace.names.intern("poll");
  trace.spans.push_back({{10us, 3900us}, 100, 100, poll, SpanKind::os_call});
  trace.spans.push_back({{7160us, 7170us}, 100, 101, poll, SpanKind::os_call});
  finish(trace);
  trace.device_samples = {
      {1ms, 0, 4, 1'200'000'000, 1980, 2619, 118'400, 41, {}, 0},
      {6ms, 0, 13, 1'400'000'000, 1755, 2619, 131'000, 42, {}, throttle::k_power_cap}};
  const NameId kernel = trace.names.intern("_Z4stepPf");
  trace.counters = {{kernel, 0, "dram_read_throughput", "B/s", 2, 1.1e9, 1.5e9, 1.3e9},
                    {kernel, 0, "branch_efficiency", "%", 2, 98, 100, 99}};
  trace.benchmarks = {
      {.name = "BM_copy/8",
       .repetitions = 10,
       .values = {{"real_time", 113604.1}, {"cpu_time", 113000}, {"items", 8}}},
      {.name = "BM_parse", .state = BenchmarkResult::State::failed, .message = "no input"}};
  return trace;
}

std::string refusal_of(const Trace& trace, const StatsRequest& request) {
  return error_of([&] { render_stats(trace, request); });
}

TEST(StatsOutput, MatchesItsGoldenFiles) {
  const Trace trace = trace_for_every_report();
  // The metrics stay out, so that a new one changes no golden file. Origins need a source tree.
  StatsRequest request;
  for (const StatsReport& report : all_stats_reports()) {
    if (report.name != "metrics" && report.name != "sites" && report.name != "modules") {
      request.reports.emplace_back(report.name);
    }
  }
  expect_golden("stats.txt", render_stats(trace, request));
  request.format = StatsFormat::json;
  expect_golden("stats.json", render_stats(trace, request));
}

TEST(StatsOutput, GivesMetricsInTheirUnitsToPeopleAndRawToPrograms) {
  const Trace trace = trace_for_every_report();
  EXPECT_THAT(render_stats(trace, {}), testing::ContainsRegex("memcpy_bytes +1.61 MB"));
  EXPECT_THAT(render_stats(trace, {.format = StatsFormat::csv}),
              HasSubstr("\nmemcpy_bytes,1605632,bytes\r"));
  EXPECT_EQ(report_of(trace, "metrics").at("memcpy_bytes").dump(), "1605632");
}

TEST(StatsOutput, ColourAddsOnlyEscapeCodes) {
  const Trace trace = trace_for_every_report();
  const std::string coloured = render_stats(trace, {.colour = Colour::on});
  EXPECT_THAT(coloured, HasSubstr("\x1b[1mKernels\x1b[0m"));
  EXPECT_EQ(printable(coloured), render_stats(trace, {}));
}

TEST(StatsOutput, CutsNamesToFitAndRowsUnlessTheReportIsNamed) {
  TraceBuilder builder;
  for (int i = 10; i < 37; ++i) {
    builder.kernel(std::to_string(i) + std::string(300, 'x'), i * 1us, i * 1us + 500ns);
  }
  const std::string brief = render_stats(builder.build(), {});
  EXPECT_THAT(brief, HasSubstr("2 more rows not shown; --report kernels lists all"));
  for (const std::string_view line : split(brief, '\n')) {
    EXPECT_LE(display_width(line), 120U) << line;
  }
  EXPECT_THAT(render_stats(builder.build(), {.reports = {"kernels"}}), HasSubstr("36xxx"));
  EXPECT_EQ(stats_json(builder.build()).at("kernels").size(), 27U);
}

TEST(StatsOutput, CsvTitlesReportsOnlyIfThereAreSeveral) {
  const Trace trace = TraceBuilder{}.call("-a,\"b\"", 0ns, 2000ns).build();
  const std::string api =
      "name,share,total_ns,count,mean_ns,median_ns,min_ns,max_ns,stddev_ns\r\n"
      "\"'-a,\"\"b\"\"\",1,2000,1,2000,2000,2000,2000,\r\n";
  EXPECT_EQ(render_stats(trace, {.reports = {"api", "api"}, .format = StatsFormat::csv}), api);
  EXPECT_EQ(
      render_stats(trace, {.reports = {"api", "devices"}, .format = StatsFormat::csv}),
      "api\r\n" + api +
          "\r\ndevices\r\nid,name,busy_ns,span_ns,idle_fraction,kernel_count,memcpy_count\r\n\r\n");
}

TEST(StatsOutput, NoFormatPassesControlCharactersOrInvalidText) {
  const std::string name = "a\x1b[2J\x07\x7f\xc2\x9b\xff";
  const Trace trace =
      TraceBuilder{}.range(name, 0ns, 9ns).kernel(name, 0ns, 1ns).kernel(name, 5ns, 6ns).build();
  for (const StatsFormat format : {StatsFormat::table, StatsFormat::csv, StatsFormat::json}) {
    const std::string output = render_stats(trace, {.range = name, .format = format});
    EXPECT_EQ(printable(output), replace_all(output, "\r\n", "\n"));
  }
  EXPECT_EQ(report_of(trace, "kernels")[0].at("name"), valid_utf8(name));
}

TEST(StatsOutput, ShowsATraceWithLossesAndListsThem) {
  Trace trace = TraceBuilder{}.kernel("k", 0ns, 1ns).build();
  EXPECT_FALSE(stats_json(trace).contains("losses"));
  trace.losses = {{"3 records were dropped", "trace less"}};
  const nlohmann::json stats = stats_json(trace);
  EXPECT_EQ(columns_of(stats.at("losses"), {"cause", "remedy"}),
            "3 records were dropped trace less");
  EXPECT_EQ(stats.at("metrics").at("kernel_count"), 1);
}

TEST(StatsSelection, LeavesOutWhatWasNotRecordedAndSaysWhenNothingHappened) {
  const Trace trace = TraceBuilder{}.build();
  EXPECT_FALSE(stats_json(trace).contains("kernels_by_shape"));
  EXPECT_TRUE(stats_json(trace, {.reports = {"all"}}).contains("kernels_by_shape"));
  EXPECT_FALSE(stats_json(trace, {.reports = {"all"}}).contains("os"));
  EXPECT_EQ(render_stats(trace, {.reports = {"api"}}), "CUDA API: none\n");
  EXPECT_THAT(refusal_of(trace, {.reports = {"all", "os"}}),
              HasSubstr("perfgate profile --trace osrt"));
  EXPECT_THAT(refusal_of(Trace{}, {}), HasSubstr("recorded nothing"));
  EXPECT_EQ(refusal_of(trace, {.reports = {"kernel"}}),
            "unknown report 'kernel' | did you mean 'kernels'?");
}

TEST(StatsSelection, ARangeKeepsWhatBeganInIt) {
  Trace trace = trace_for_every_report();
  trace.captured.add(Activity::process);
  const nlohmann::json stats = stats_json(trace, {.range = "for*"});
  EXPECT_EQ(stats.at("metrics").at("kernel_count"), 6);
  EXPECT_THAT(stats.at("metrics").dump(), Not(HasSubstr("cpu_time")));
  EXPECT_EQ(stats.at("copy_time").dump(), "[]");
  EXPECT_EQ(columns_of(stats.at("api"), {"name", "count"}), "cuLaunchKernel 6");
  EXPECT_EQ(columns_of(stats.at("os"), {"name", "total_ns"}), "poll 10000");
  EXPECT_EQ(columns_of(stats.at("ranges"), {"name"}), "forward");
}

TEST(StatsSelection, AWindowOrRangeThatMatchesNothingIsAnError) {
  const Trace trace = trace_for_every_report();
  EXPECT_EQ(refusal_of(trace, {.window = parse_window("nvtx:measure")}),
            "the window 'nvtx:measure' never opened | expected one of: forward, load, step");
  EXPECT_EQ(refusal_of(trace, {.range = "foward"}),
            "no range in the window matches 'foward' | did you mean 'forward'?");
  EXPECT_EQ(refusal_of(trace, {.window = parse_window("nvtx:load"), .range = "forward"}),
            "no range in the window matches 'forward' | it opens only outside the window");
  EXPECT_THAT(refusal_of(trace, {.window = parse_window("profiler")}),
              HasSubstr("cudaProfilerStart"));
  EXPECT_THAT(refusal_of(TraceBuilder{}.build(), {.range = "*"}),
              HasSubstr("opened no NVTX range"));
}

}  // namespace
}  // namespace perfgate::test
