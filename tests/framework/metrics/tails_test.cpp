#include <gmock/gmock.h>

#include "tests/support/measuring.hpp"

namespace perfgate::test {
namespace {

/// `count` requests, 10 µs apart, of which the nth takes n ns.
TraceBuilder requests(int count) {
  TraceBuilder builder;
  for (int n = 1; n <= count; ++n) {
    builder.range("request", n * 10us, n * 10us + Nanos(n));
  }
  return builder;
}

TEST(Tails, AreNearestRanksOfARangesOccurrences) {
  EXPECT_EQ(value_of(requests(200), "wall_time_p50", "all", "range:request"), 100);
  EXPECT_EQ(value_of(requests(200), "wall_time_p90", "all", "range:request"), 180);
  EXPECT_EQ(value_of(requests(200), "wall_time_p99", "nvtx:request"), 198);
  EXPECT_EQ(value_of(requests(200), "wall_time_max", "nvtx:request"), 200);
}

TEST(Tails, AreUnmeasuredWithTooFewBehindThem) {
  EXPECT_EQ(value_of(requests(100), "wall_time_p99", "nvtx:request"), 99);
  EXPECT_EQ(value_of(requests(99), "wall_time_p99", "nvtx:request"), std::nullopt);
  EXPECT_EQ(value_of(requests(9), "wall_time_p90", "nvtx:request"), std::nullopt);
  EXPECT_EQ(value_of(requests(200), "wall_time_max"), std::nullopt);
}

TEST(Tails, KeepOverlappingRequestsApartAndFollowTheirWork) {
  TraceBuilder trace;
  trace.range("request", 0us, 30us).thread(2).range("request", 10us, 50us);
  trace.launch("k", 40us, 60us, 90us);
  EXPECT_EQ(value_of(trace, "wall_time_p50", "nvtx:request"), 30e3);
  EXPECT_EQ(value_of(trace, "wall_time_max", "nvtx:request"), 80e3);
}

TEST(Tails, LeaveOutAnOccurrenceThatTheWindowCuts) {
  TraceBuilder trace;
  trace.range("window", 50us, 200us).range("request", 0us, 100us).range("request", 110us, 120us);
  EXPECT_EQ(value_of(trace, "wall_time_max", "nvtx:window", "range:request"), 10e3);
}

TEST(Tails, OfStepsAreTheGpusWhereTheHostRunsAhead) {
  TraceBuilder trace;
  Nanos done = 1ms;
  for (int step = 0; step < 20; ++step) {
    const Nanos start = std::exchange(done, done + (step == 9 ? 50ms : 10ms));
    trace.launch("k", step * 10us, start, done);
    trace.range("Optimizer.step#SGD", step * 10us + 5us, step * 10us + 6us);
  }
  EXPECT_EQ(value_of(trace, "step_time_p90", "steps"), 10e6);
  EXPECT_EQ(value_of(trace, "step_time_max", "steps"), 50e6);
  // Of the three steps that were still queued when the window opened, one counts.
  EXPECT_EQ(value_of(trace, "step_time", "steps"), (17 * 10e6 + 50e6) / 17);
}

TEST(Tails, OfStepsLeaveOutTheTimeBetweenAWindowsOccurrences) {
  TraceBuilder trace;
  for (int step = 0; step < 6; ++step) {
    const Nanos start = step * 10ms + (step < 3 ? 0ms : 1000ms);
    trace.range("train", start, start + 10ms);
    trace.range("Optimizer.step#SGD", start + 8ms, start + 9ms);
  }
  EXPECT_EQ(value_of(trace, "step_time_max", "nvtx:train"), 10e6);
  EXPECT_EQ(value_of(trace, "step_time", "nvtx:train"), 10e6);
}

}  // namespace
}  // namespace perfgate::test
