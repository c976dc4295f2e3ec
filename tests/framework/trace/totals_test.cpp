#include "framework/trace/totals.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "framework/trace/trace_view.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;

/// A kernel's name, the width of its grid, and its duration.
struct Launched {
  NameId name;
  std::uint32_t width;
  Nanos time;
};

std::map<NameId, KernelTotal> totals_of(const std::vector<Launched>& launches) {
  Trace trace;
  for (const auto& [name, width, time] : launches) {
    const auto stream = static_cast<std::uint32_t>(trace.kernels.size());
    trace.kernels.push_back(
        {{.time = {0ns, time}, .stream = stream}, name, trace.shapes.intern({.grid = {width}})});
  }
  finish(trace);
  return select_window(trace, {}).value().kernel_totals();
}

TEST(KernelTotals, JoinTheShapesOfANameAndKeepTheHeaviest) {
  const auto totals = totals_of({{1, 8, 5ns}, {1, 9, 3ns}, {2, 8, 1ns}, {1, 9, 3ns}});
  ASSERT_EQ(totals.size(), 2);
  EXPECT_EQ(totals.at(1), (Total{11ns, 3}));
  EXPECT_EQ(totals.at(1).shape.grid.x, 9);
  EXPECT_EQ(totals.at(2), (Total{1ns, 1}));
  EXPECT_EQ(totals.at(2).shape.grid.x, 8);
}

TEST(KernelTotals, LeaveOutAWaitForTheKernelBeforeInTheStream) {
  TraceBuilder builder;
  builder.kernel("first", 0us, 20us).kernel("second", 1us, 40us).kernel("third", 2us, 45us);
  builder.kernel("within", 3us, 10us).stream(8).kernel("beside", 4us, 50us);
  const Trace trace = builder.build();
  std::map<std::string, Nanos> times;
  const TraceView window = select_window(trace, {}).value();
  for (const auto& [name, total] : window.kernel_totals()) {
    times[trace.names[name]] = total.time;
  }
  EXPECT_EQ(
      times,
      (std::map<std::string, Nanos>{
          {"first", 20us}, {"second", 20us}, {"third", 5us}, {"within", 7us}, {"beside", 46us}}));
}

TEST(KernelTotals, KeepTheSmallestOfShapesThatTookEquallyLong) {
  EXPECT_EQ(totals_of({{1, 9, 4ns}, {1, 7, 4ns}, {1, 8, 4ns}}).at(1).shape.grid.x, 7);
}

TEST(KernelTotals, CountAKernelWithoutNameShapeOrLength) {
  EXPECT_EQ(totals_of({{0, 0, 0ns}}).at(0), (Total{0ns, 1}));
  EXPECT_TRUE(totals_of({}).empty());
}

TEST(CallTotals, AreByKind) {
  const Trace trace = TraceBuilder()
                          .call("cudaStreamSynchronize", 0ns, 5ns)
                          .call("cudaMalloc", 10ns, 11ns)
                          .call("cuCtxSynchronize", 20ns, 27ns)
                          .build();
  const TraceView view = select_window(trace, {}).value();
  EXPECT_EQ(view.call_total(SpanKind::sync), (Total{12ns, 2}));
  EXPECT_EQ(view.call_total(SpanKind::alloc), (Total{1ns, 1}));
  EXPECT_EQ(view.call_total(SpanKind::launch), Total());
}

}  // namespace
}  // namespace perfgate::test
