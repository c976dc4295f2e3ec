#include <gtest/gtest.h>

#include <functional>

#include "framework/metrics/metric.hpp"
#include "framework/trace/trace_view.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;

std::optional<double> tensor_figure(const char* metric, const TraceBuilder& builder,
                                    const char* window = "all") {
  const Trace trace = builder.build();
  return find_metric(metric)->measure(select_window(trace, parse_window(window)).value());
}

/// Thirty steps that each need 500 bytes for a while, over what `kept` gives.
std::optional<double> growth_with(const std::function<int(int)>& kept, int steps = 30) {
  TraceBuilder builder;
  builder.tensors(kept(0), 0us).range("Optimizer.step", 0us, 1us);
  for (int step = 0; step < steps; ++step) {
    const Nanos start = step * 10us;
    builder.tensors(kept(step) + 500, start + 3us).tensors(kept(step + 1), start + 8us);
    builder.range("Optimizer.step", start + 10us, start + 11us);
  }
  return tensor_figure("tensor_memory_growth", builder);
}

TEST(PeakTensorMemory, IsOfTheWindowWithWhatWasHeldAsItOpened) {
  TraceBuilder builder;
  builder.tensors(4000, 1us).tensors(100, 2us).range("measure", 10us, 20us).tensors(9000, 20us);
  EXPECT_EQ(tensor_figure("peak_tensor_memory", builder, "nvtx:measure"), 100);
  builder.tensors(2700, 15us).tensors(50, 16us);
  EXPECT_EQ(tensor_figure("peak_tensor_memory", builder, "nvtx:measure"), 2700);
  EXPECT_EQ(tensor_figure("peak_tensor_memory", builder), 9000);
}

TEST(PeakTensorMemory, LeavesOutWhatCompilersAndAutotunersNeed) {
  TraceBuilder builder;
  builder.tensors(100, 1us).range("torch.compile", 2us, 8us).range("triton.autotune", 3us, 5us);
  builder.tensors(900, 6us).tensors(120, 7us).range("triton.autotune", 10us, 20us);
  builder.tensors(800, 11us).tensors(110, 12us);
  EXPECT_EQ(tensor_figure("peak_tensor_memory", builder), 120);
}

TEST(PeakTensorMemory, IsOfOneProcessOnOneDeviceAndAbsentWhereNoneWasSeen) {
  TraceBuilder builder;
  builder.tensors(100, 1us).device(1).tensors(300, 2us).process(7).tensors(200, 3us);
  EXPECT_EQ(tensor_figure("peak_tensor_memory", builder), 300);
  builder.process(8).range("measure", 10us, 20us);
  EXPECT_EQ(tensor_figure("peak_tensor_memory", builder, "nvtx:measure"), std::nullopt);
}

TEST(TensorMemoryGrowth, IsWhatEachStepKeeps) {
  EXPECT_EQ(growth_with([](int step) { return 1000 + 40 * step; }), 40);
  EXPECT_EQ(growth_with([](int step) { return 1000 + 40 * step; }, 5), std::nullopt);
}

TEST(TensorMemoryGrowth, IsZeroForMemoryThatComesOnceOrComesAndGoes) {
  EXPECT_EQ(growth_with([](int step) { return step < 4 ? 1000 : 9000; }), 0);
  EXPECT_EQ(growth_with([](int step) { return 1000 + step % 8 * 300; }), 0);
  EXPECT_EQ(growth_with([](int step) { return 9000 - 10 * step; }), 0);
}

}  // namespace
}  // namespace perfgate::test
