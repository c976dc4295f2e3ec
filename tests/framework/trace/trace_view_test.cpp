#include <gtest/gtest.h>

#include "tests/support/measuring.hpp"

// Kernels last powers of two where it matters which were counted, so that their sum tells.
namespace perfgate::test {
namespace {

TEST(Window, OwnsWorkByItsLaunchRatherThanByWhenItRan) {
  TraceBuilder trace;
  trace.range("w", 100ns, 200ns);
  trace.launch("before", 99ns, 150ns, 151ns).launch("first", 100ns, 160ns, 162ns);
  trace.launch("last", 199ns, 300ns, 304ns).launch("after", 200ns, 310ns, 318ns);
  EXPECT_EQ(value_of(trace, "kernel_time", "nvtx:w"), 2 + 4);
}

TEST(Window, OwnsWorkFromAnyThreadButOnlyOfItsProcess) {
  TraceBuilder trace;
  trace.range("w", 0ns, 100ns).thread(2).launch("backward", 10ns, 20ns, 21ns);
  trace.process(2).launch("other", 10ns, 30ns, 32ns).call("cuCtxSynchronize", 40ns, 50ns);
  EXPECT_EQ(value_of(trace, "kernel_time", "nvtx:w"), 1);
  EXPECT_EQ(value_of(trace, "sync_count", "nvtx:w"), 0);
}

TEST(Window, IsOpenForEachProcessAtItsOwnTimes) {
  TraceBuilder trace;
  trace.range("w", 0ns, 100ns).launch("in", 10ns, 20ns, 21ns).launch("out", 120ns, 130ns, 132ns);
  trace.process(2).range("w", 50ns, 150ns);
  trace.launch("out", 10ns, 30ns, 34ns).launch("in", 120ns, 140ns, 148ns);
  EXPECT_EQ(value_of(trace, "kernel_time", "nvtx:w"), 1 + 8);
  EXPECT_EQ(value_of(trace, "wall_time", "nvtx:w"), 150);
}

TEST(Window, PlacesWorkWithoutALaunchRecordByItsStart) {
  TraceBuilder trace;
  trace.range("w", 100ns, 200ns).call("cuLaunchKernel", 150ns, 151ns).no_launch();
  trace.kernel("before", 99ns, 103ns).kernel("in", 199ns, 207ns).kernel("after", 210ns, 226ns);
  EXPECT_EQ(value_of(trace, "kernel_time", "nvtx:w"), 8);
}

TEST(Window, UnitesRepeatedAndNestedRangesAndLeavesOutTheGaps) {
  TraceBuilder trace;
  trace.range("step 1", 0ns, 100ns).range("step 1a", 5ns, 50ns).range("step 2", 200ns, 300ns);
  trace.launch("a", 10ns, 20ns, 21ns).launch("gap", 150ns, 160ns, 162ns);
  trace.launch("b", 210ns, 220ns, 224ns);
  EXPECT_EQ(value_of(trace, "kernel_time", "nvtx:step *"), 1 + 4);
  EXPECT_EQ(value_of(trace, "wall_time", "nvtx:step *"), 200);
}

TEST(Window, ExtendsEachRepetitionToTheEndOfTheLastWorkThatItOwns) {
  TraceBuilder trace;
  trace.range("w", 0ns, 10ns).call("cuMemcpyAsync", 1ns, 2ns).copy(CopyKind::h2d, 8, 20ns, 40ns);
  trace.range("w", 30ns, 35ns).launch("overlapping", 31ns, 40ns, 50ns);
  trace.launch("not owned", 45ns, 50ns, 90ns);
  trace.range("w", 100ns, 110ns).launch("late", 101ns, 130ns, 150ns);
  EXPECT_EQ(value_of(trace, "wall_time", "nvtx:w"), 50 + 50);
  EXPECT_EQ(value_of(trace, "gpu_idle_fraction", "nvtx:w"), 0.5);
}

TEST(Window, OwnsAllNodesOfAGraphThatItLaunched) {
  TraceBuilder trace;
  trace.range("w", 0ns, 10ns).call("cuGraphLaunch", 1ns, 2ns);
  trace.kernel("a", 20ns, 30ns).memset(4, 30ns, 35ns).kernel("b", 40ns, 50ns);
  EXPECT_EQ(value_of(trace, "kernel_count", "nvtx:w"), 2);
  EXPECT_EQ(value_of(trace, "gpu_busy_time", "nvtx:w"), 25);
}

TEST(ProfilerWindow, RunsFromEachStartToTheNextStop) {
  TraceBuilder trace;
  trace.call("cuProfilerStop", 0ns, 1ns).launch("before", 2ns, 3ns, 4ns);
  trace.call("cuProfilerStart", 5ns, 10ns).launch("in", 11ns, 12ns, 14ns);
  trace.call("cuProfilerStart", 15ns, 16ns).call("cuProfilerStop", 20ns, 25ns);
  trace.launch("between", 30ns, 31ns, 35ns);
  trace.call("cudaProfilerStart", 45ns, 50ns).launch("never stopped", 60ns, 72ns, 80ns);
  EXPECT_EQ(value_of(trace, "kernel_time", "profiler"), 2 + 8);
  EXPECT_EQ(value_of(trace, "wall_time", "profiler"), 10 + 30);
}

TEST(WholeWindow, RunsFromTheFirstOperationToTheLast) {
  TraceBuilder trace;
  trace.usage({.lifetime = {0ns, 1000ns}}).memset(4, 100ns, 110ns);
  trace.process(2).kernel("k", 190ns, 200ns);
  EXPECT_EQ(value_of(trace, "wall_time"), 100);
}

TEST(WholeWindow, IsTheLifetimeOfAHostWorkload) {
  EXPECT_EQ(value_of(TraceBuilder{}.usage({.lifetime = {5ns, 1005ns}}), "wall_time"), 1000);
}

TEST(RangeScope, OwnsOnlyWhatTheWindowOwnsToo) {
  TraceBuilder trace;
  trace.range("r", 0ns, 50ns).launch("warm-up", 10ns, 20ns, 21ns);
  trace.range("w", 100ns, 200ns).launch("outside r", 110ns, 120ns, 122ns);
  trace.range("r", 150ns, 250ns).launch("both", 160ns, 206ns, 210ns);
  trace.launch("after w", 220ns, 230ns, 238ns);
  trace.process(2).range("r", 100ns, 200ns).launch("other process", 110ns, 120ns, 136ns);
  EXPECT_EQ(value_of(trace, "kernel_time", "nvtx:w", "range:r"), 4);
  EXPECT_EQ(value_of(trace, "wall_time", "nvtx:w", "range:r"), 60);
  EXPECT_EQ(value_of(trace, "kernel_time", "all", "range:r"), 1 + 4 + 8 + 16);
}

TEST(RangeScope, ThatLaunchesNothingHasMeasuredZeros) {
  TraceBuilder trace;
  trace.range("load", 0ns, 50ns).launch("k", 60ns, 70ns, 80ns);
  EXPECT_EQ(value_of(trace, "kernel_count", "all", "range:load"), 0);
  EXPECT_EQ(value_of(trace, "gpu_idle_fraction", "all", "range:load"), 1);
}

TEST(KernelScope, SumsTheKernelsThatMatchInTheWindow) {
  TraceBuilder trace;
  trace.range("w", 10ns, 100ns).kernel("sgemm", 0ns, 1ns).kernel("sgemm", 10ns, 12ns);
  trace.kernel("_Z5hgemmPf", 20ns, 24ns).kernel("relu", 30ns, 38ns).memset(4, 40ns, 56ns);
  EXPECT_EQ(value_of(trace, "kernel_time", "nvtx:w", "kernel:*gemm"), 2 + 4);
  EXPECT_EQ(value_of(trace, "gpu_busy_time", "nvtx:w", "kernel:*gemm"), 2 + 4);
}

}  // namespace
}  // namespace perfgate::test
