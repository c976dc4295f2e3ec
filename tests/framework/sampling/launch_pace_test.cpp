#include "framework/sampling/launch_pace.hpp"

#include <gtest/gtest.h>

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;

/// Of so many launches of 5 µs, 15 µs apart. One waits for 3 ms, and a sleep of 4 ms follows it.
Sample::Entry pace_of(int launches) {
  Trace trace;
  Nanos now{};
  for (int i = 0; i < launches; ++i) {
    Span& call = trace.calls.emplace_back();
    call.kind = SpanKind::launch;
    call.time = {now, now + (i == 7 ? 3ms : 5us)};
    now = call.time.end + (i == 7 ? 4ms : 15us);
  }
  TraceView window{&trace};
  for (const Span& call : trace.calls) {
    window.calls.push_back(&call);
  }
  Sample sample;
  sample_launch_pace(sample, window);
  return sample.subjects[{subjects::k_yardstick, launch_pace::k_name}];
}

TEST(LaunchPace, LeavesOutLaunchesThatWaitedAndCountsNoSleepAsBrisk) {
  const Sample::Entry pace = pace_of(400);
  EXPECT_EQ(pace.figures.at(launch_pace::k_each).value, 5000);
  EXPECT_NEAR(*pace.figures.at(launch_pace::k_brisk).value, 2.0 / 3, 0.01);
}

TEST(LaunchPace, IsNotToldFromFewLaunches) {
  EXPECT_TRUE(pace_of(100).figures.empty());
}

}  // namespace
}  // namespace perfgate::test
