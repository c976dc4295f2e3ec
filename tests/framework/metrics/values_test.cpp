#include <gtest/gtest.h>

#include <map>
#include <string_view>

#include "tests/support/measuring.hpp"

namespace perfgate::test {
namespace {

TEST(Metrics, EachHaveTheirValue) {
  TraceBuilder trace;
  trace.usage({.cpu_time = 777ns, .peak_rss = 4096});
  trace.kernel("gemm", 0ns, 100ns).stream(9).kernel("_Z23ncclDevKernel_AllReducePv", 50ns, 130ns);
  trace.kernel("empty", 140ns, 140ns).memset(1 << 20, 200ns, 210ns).graph_run(980ns, 1000ns);
  trace.copy(CopyKind::h2d, 1, 125ns, 135ns, HostMemory::pageable);
  trace.copy(CopyKind::h2d, 2, 300ns, 310ns).copy(CopyKind::d2h, 4, 310ns, 320ns);
  trace.copy(CopyKind::d2d, 8, 320ns, 330ns, HostMemory::none);
  trace.copy(CopyKind::p2p, 1ULL << 32U, 330ns, 335ns, HostMemory::none);
  trace.call("cudaDeviceSynchronize", 0ns, 7ns).call("cuStreamSynchronize", 10ns, 14ns);
  for (const char* call : {"cudaMalloc", "cuMemAllocAsync", "cudaHostAlloc", "cudaFree",
                           "cudaGraphLaunch", "cudaStreamWaitEvent", "cudaEventQuery"}) {
    trace.call(call, 20ns, 21ns);
  }
  trace.memory(500, -9ns).memory(200, -8ns).memory(-500, -7ns).memory(100, 0ns);
  trace.range("ProfilerStep#1", 400ns, 430ns).range("DataLoader.__next__", 400ns, 413ns);

  std::map<std::string_view, double> values;
  for (const Metric& metric : all_metrics()) {
    // Tails, and those from samples, tensors, counters and ranks, have tests of their own.
    const bool is_tail = metric.name.find("_time_") != std::string_view::npos;
    const bool is_of_ranks = metric.name.starts_with("nccl_") && metric.name != "nccl_time";
    if (!is_tail && !is_of_ranks && !metric.needs.has(Activity::device_samples) &&
        !metric.needs.has(Activity::tensors) && !metric.is_counter()) {
      values[metric.name] = value_of(trace, metric.name).value();
    }
  }
  const std::map<std::string_view, double> expected{{"kernel_time", 180},
                                                    {"gpu_busy_time", 200},
                                                    {"whole_graph_time", 20},
                                                    {"memcpy_time", 45},
                                                    {"nccl_time", 80},
                                                    {"compute_time", 100},
                                                    {"gpu_idle_fraction", 0.8},
                                                    {"wall_time", 1000},
                                                    {"step_time", 30},
                                                    {"step_count", 1},
                                                    {"data_wait_time", 13},
                                                    {"sync_time", 11},
                                                    {"cpu_time", 777},
                                                    {"peak_rss", 4096},
                                                    {"memcpy_bytes", 4'294'967'311},
                                                    {"memcpy_count", 5},
                                                    {"h2d_bytes", 3},
                                                    {"d2h_bytes", 4},
                                                    {"d2d_bytes", 8},
                                                    {"p2p_bytes", 4'294'967'296},
                                                    {"pageable_bytes", 1},
                                                    {"kernel_count", 3},
                                                    {"sync_count", 2},
                                                    {"alloc_count", 3},
                                                    {"graph_launch_count", 1},
                                                    {"peak_gpu_memory", 700}};
  EXPECT_EQ(values, expected);
}

TEST(Devices, SumTheirBusyTimeAndAverageTheirIdleShare) {
  TraceBuilder trace;
  trace.range("w", 0ns, 200ns).kernel("a", 0ns, 100ns).stream(8).kernel("b", 20ns, 40ns);
  trace.device(3).kernel("c", 50ns, 75ns).kernel("d", 125ns, 150ns);
  EXPECT_EQ(value_of(trace, "gpu_busy_time"), 100 + 50);
  EXPECT_EQ(value_of(trace, "gpu_idle_fraction"), (0 + 0.5) / 2);
  EXPECT_EQ(value_of(trace, "gpu_idle_fraction", "nvtx:w"), (0.5 + 0.75) / 2);
}

TEST(PeakMemory, IsThatOfTheFullestDevice) {
  TraceBuilder trace;
  trace.memory(100, 1ns).process(2).memory(50, 2ns).device(1).memory(120, 3ns);
  EXPECT_EQ(value_of(trace, "peak_gpu_memory"), 150);
}

TEST(PeakMemory, CountsWhatIsHeldWhileTheWindowIsOpen) {
  TraceBuilder trace;
  trace.memory(900, 0ns).memory(-800, 100ns).range("w", 100ns, 200ns).memory(500, 200ns);
  EXPECT_EQ(value_of(trace, "peak_gpu_memory", "nvtx:w"), 100);
}

TEST(PeakMemory, OfARangeDoesNotDependOnHowFarTheGpuLags) {
  TraceBuilder trace;
  trace.range("forward", 0ns, 10ns).memory(100, 1ns).launch("k", 2ns, 5ns, 50ns).memory(500, 20ns);
  EXPECT_EQ(value_of(trace, "peak_gpu_memory", "all", "range:forward"), 100);
}

TEST(Unmeasured, IsAnySumThatACopyWithoutASizeIsPartOf) {
  TraceBuilder trace;
  trace.copy(CopyKind::h2d, std::nullopt, 0ns, 1ns).copy(CopyKind::d2h, 4, 1ns, 2ns);
  EXPECT_EQ(value_of(trace, "memcpy_bytes"), std::nullopt);
  EXPECT_EQ(value_of(trace, "h2d_bytes"), std::nullopt);
  EXPECT_EQ(value_of(trace, "d2h_bytes"), 4);
}

TEST(Unmeasured, IsPageableMemoryThatTheSourceDoesNotTell) {
  TraceBuilder trace;
  trace.copy(CopyKind::h2d, 4, 0ns, 1ns, HostMemory::unknown);
  EXPECT_EQ(value_of(trace, "pageable_bytes"), std::nullopt);
}

TEST(Unmeasured, IsTheLengthOrIdleShareOfNothing) {
  EXPECT_EQ(value_of({}, "wall_time"), std::nullopt);
  EXPECT_EQ(value_of({}, "gpu_idle_fraction"), std::nullopt);
  EXPECT_EQ(value_of(TraceBuilder{}.kernel("k", 5ns, 5ns), "gpu_idle_fraction"), std::nullopt);
}

}  // namespace
}  // namespace perfgate::test
