#include "framework/base/text.hpp"
#include "tests/framework/importers/metrics.hpp"
#include "tests/framework/importers/text/reading.hpp"

namespace perfgate::test {
namespace {

using testing::IsSupersetOf;

Trace nsys_stats(const std::string& text) {
  return import_text(nsys_stats_importer(), text);
}

std::string nsys_stats_error(const std::string& text) {
  return error_of([&] { nsys_stats(text); });
}

constexpr const char* k_kernel_report =
    "Time (%),Total Time (ns),Instances,Name\n75.0,300,2,a\n25.0,100,5,b\n";

TEST(NsysStats, SummariesGiveWhatTheySumAndNoMore) {
  const Trace trace = nsys_stats(seed("nsys-summaries.csv"));
  EXPECT_EQ(losses_of(trace), "");
  // The bytes of the downloads were rounded to nothing.
  const std::map<std::string, double> expected{{"kernel_time", 9e6},
                                               {"compute_time", 9e6},
                                               {"nccl_time", 0},
                                               {"kernel_count", 70},
                                               {"memcpy_time", 960'000},
                                               {"memcpy_count", 6},
                                               {"memcpy_bytes", 16'777'000},
                                               {"h2d_bytes", 16'777'000},
                                               {"d2d_bytes", 0},
                                               {"p2p_bytes", 0},
                                               {"sync_time", 8e6},
                                               {"sync_count", 4},
                                               {"alloc_count", 2},
                                               {"graph_launch_count", 0}};
  EXPECT_EQ(metrics_of(trace), expected);
  EXPECT_THAT(metrics_of(trace, {Scope::Kind::kernel, "triton_*"}),
              IsSupersetOf({Pair("kernel_time", 3'000'000), Pair("kernel_count", 50)}));
}

TEST(NsysStats, EachVersionAndReportOfKernelsGivesTheSame) {
  for (const char* text : {
           k_kernel_report,
           "Time(%),Total Time "
           "(ns),Instances,Average,Minimum,Maximum,Name\n100.0,400,7,57.1,1,99,a\n",
           "Time:ratio_%,Total Time:dur_ns,Instances,Name\n100.0,400,7,a\n",
           "Time (%)\tTotal Time (\u03BCs)\tInstances\tName\n100.0\t0.400\t7\ta\n",
           "Time (%),Total Time (ns),Instances,GridXYZ,BlockXYZ,Name\n50.0,200,3,  8 1 1, 32 1 "
           "1,a\n50.0,200,4,  9 1 1, 32 1 1,a\n",
           "Time (%),Total Time (ns),Instances,Category,Operation\n50.0,500,1,CUDA_API,cudaFree\n"
           "40.0,400,7,CUDA_KERNEL,a\n10.0,100,1,MEMORY_OPER,[CUDA memcpy HtoD]\n",
       }) {
    const Trace trace = nsys_stats(text);
    EXPECT_EQ(losses_of(trace), "") << text;
    EXPECT_THAT(metrics_of(trace),
                IsSupersetOf({Pair("kernel_time", 400), Pair("kernel_count", 7)}))
        << text;
  }
}

TEST(NsysStats, ReportsOfOneRunCountOnceAndThoseOfTwoAreRefused) {
  const std::string ranges =
      "Time (%),Total Time (ns),Instances,Style,Range\n100.0,900,1,PushPop,:step\n";
  const std::string text = k_kernel_report + ranges;
  EXPECT_EQ(metrics_of(nsys_stats(text + k_kernel_report)).at("kernel_time"), 400);
  EXPECT_THAT(nsys_stats_error(text + replace_all(k_kernel_report, "300", "301")),
              HasSubstr("not of one run"));
  EXPECT_THAT(nsys_stats_error(ranges), HasSubstr("cuda_gpu_kern_sum"));
}

TEST(NsysStats, TheGpuTraceIsATimelineWithExactSizes) {
  const Trace trace = nsys_stats(seed("nsys-trace.csv"));
  EXPECT_EQ(trace.environment.gpu, "Example GPU");
  EXPECT_THAT(metrics_of(trace),
              IsSupersetOf({Pair("kernel_time", 5000), Pair("gpu_busy_time", 9000),
                            Pair("wall_time", 20'000), Pair("h2d_bytes", 4096),
                            Pair("d2h_bytes", 4), Pair("pageable_bytes", 4096)}));
  EXPECT_EQ(trace.shapes[trace.kernels.at(0).shape],
            (LaunchShape{{64, 2, 1}, {128, 1, 1}, 24, 1000}));
}

TEST(NsysStats, RowsThatWereLeftOutAreALoss) {
  EXPECT_THAT(losses_of(nsys_stats(replace_all(k_kernel_report, "25.0,100,5,b\n", ""))),
              HasSubstr("come to 75.0%"));
  EXPECT_THAT(nsys_stats_error(std::string(k_kernel_report) + "0.0,1"),
              HasSubstr("file:4: this row is cut short"));
}

TEST(NsysStats, AReportThatFailedOrIsGarbledIsNotPassedOver) {
  const std::string calls =
      "Total Time (ns),Num Calls,Name\n9,1,cudaFree\nProcessing [r.sqlite] with [kern_sum.py]...\n";
  EXPECT_THAT(losses_of(nsys_stats(calls)), HasSubstr("ends before the rows"));
  EXPECT_THAT(losses_of(nsys_stats(calls + "Time (%),Total Time (ns),Instances,Name\n")),
              HasSubstr("ends before the rows"));
  EXPECT_THAT(losses_of(nsys_stats(calls + "ERROR: disk is full\n" + k_kernel_report)),
              HasSubstr("reported: disk is full"));
  EXPECT_THAT(nsys_stats_error(calls + replace_all(k_kernel_report, "Name", "Kernel")),
              HasSubstr("file:4: this summary lacks a column"));
}

TEST(NsysStats, GraphsThatWereTracedWholeAreALoss) {
  const auto losses_with = [](const std::string& launches) {
    return losses_of(nsys_stats(std::string(k_kernel_report) +
                                "Total Time (ns),Num Calls,Name\n9,1,cudaGraphInstantiate_v12000\n"
                                "9,3,cudaGraphLaunch_v10000\n9," +
                                launches + ",cudaLaunchKernel\n"));
  };
  EXPECT_THAT(losses_with("9"), HasSubstr("traced as a whole"));
  EXPECT_EQ(losses_with("3"), "");
}

TEST(NsysStats, WhatNsysSkippedWasNotThere) {
  const std::string no_copies = "SKIPPED: run.sqlite does not contain GPU memory data.\n";
  EXPECT_EQ(metrics_of(nsys_stats(k_kernel_report + no_copies)).at("memcpy_bytes"), 0);
  EXPECT_THAT(losses_of(nsys_stats("Total Time (ns),Num Calls,Name\n9,1,cudaFree\n"
                                   "SKIPPED: run.sqlite does not contain CUDA kernel data.\n")),
              HasSubstr("no kernels"));
}

TEST(NsysStats, CoarseUnitsAndOtherFormatsAreRefused) {
  EXPECT_THAT(nsys_stats_error("Time (%),Total Time (sec),Instances,Name\n100.0,0.0003,7,a\n"),
              HasSubstr("--timeunit ns"));
  EXPECT_THAT(
      nsys_stats_error(" Time (%)  Total Time (ns)  Instances  Name\n    100.0  3,840  3  a\n"),
      HasSubstr("--format csv"));
}

}  // namespace
}  // namespace perfgate::test
