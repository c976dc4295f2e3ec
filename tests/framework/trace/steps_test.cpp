#include "framework/trace/steps.hpp"

#include <gmock/gmock.h>

#include "framework/trace/unmatched_scopes.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/measuring.hpp"

namespace perfgate::test {
namespace {

/// Optimizer steps that end at 10, 20, ... ms, a letter for the optimizer of each.
TraceBuilder updates_by(std::string_view optimizers) {
  TraceBuilder builder;
  Nanos end{};
  for (const char optimizer : optimizers) {
    end += 10ms;
    builder.range(std::string("Optimizer.step#") + optimizer, end - 2ms, end);
  }
  return builder;
}

TEST(Steps, RunFromTheEndOfOneOptimizerStepToTheEndOfTheNext) {
  const Trace trace = updates_by("aaaaa").range("Optimizer.step#inner", 18ms, 19ms).build();
  EXPECT_EQ(steps_found(trace), 4);
  EXPECT_THAT(select_window(trace, parse_window("steps")).value().extent.parts(),
              testing::ElementsAre(Interval{30ms, 50ms}));
}

TEST(Steps, SeveralOptimizersOfAnIterationMakeOne) {
  EXPECT_EQ(value_of(updates_by("abababab"), "step_time"), 20e6);
  EXPECT_EQ(value_of(updates_by("aaabbb"), "step_time"), 10e6);
}

/// Iterations of 30 ms, each with a launch by `thread` and then three calls of one optimizer.
TraceBuilder sharded_updates(ThreadId thread) {
  TraceBuilder builder;
  for (Nanos start{}; start < 150ms; start += 30ms) {
    builder.thread(thread).launch("backward", start + 1ms, start + 2ms, start + 3ms).thread(100);
    for (const Nanos end : {start + 24ms, start + 27ms, start + 30ms}) {
      builder.launch("unscale", end - 2ms, end - 2ms, end - 1ms);
      builder.range("Optimizer.step#AdamW.step", end - 1ms, end);
    }
  }
  return builder;
}

TEST(Steps, CallsWithNoBackwardPassBetweenThemMakeOne) {
  EXPECT_EQ(steps_found(sharded_updates(101).build()), 4);
  EXPECT_EQ(value_of(sharded_updates(101), "step_time", "steps"), 30e6);
}

TEST(Steps, CallsStayApartWhereNoBackwardPassShows) {
  EXPECT_EQ(steps_found(sharded_updates(100).build()), 14);
  // Nor is the rest of a run one step, once its passes have stopped showing.
  EXPECT_EQ(steps_found(updates_by("aaaaaa").thread(101).launch("k", 15ms, 15ms, 16ms).build()), 5);
}

TEST(Steps, ProfilerStepsComeFirst) {
  TraceBuilder trace = updates_by("aaaa");
  trace.range("ProfilerStep#7", 0ms, 15ms).range("ProfilerStep#8", 15ms, 40ms);
  EXPECT_EQ(value_of(trace, "step_time"), 20e6);
  EXPECT_EQ(value_of(trace, "step_time", "steps:skip=1"), 25e6);
}

TEST(Steps, EachProcessHasItsOwn) {
  TraceBuilder trace = updates_by("aa");
  trace.process(2).range("Optimizer.step", 4ms, 5ms).range("Optimizer.step", 34ms, 35ms);
  EXPECT_EQ(value_of(trace, "step_time"), 20e6);
}

TEST(Steps, TooFewAreExplained) {
  const Trace trace = updates_by("aaa").build();
  EXPECT_FALSE(select_window(trace, parse_window("steps")));
  EXPECT_THAT(unopened_window(trace, parse_window("steps")).cause,
              testing::HasSubstr("has 2 steps and skips the first 2"));
}

TEST(Steps, AnotherSkipIsAnotherWindow) {
  for (const char* spelling : {"steps", "steps:skip=0", "steps:skip=50"}) {
    EXPECT_EQ(to_string(parse_window(spelling)), spelling);
  }
  for (const char* spelling :
       {"steps:", "steps:5", "steps:skip=-1", "steps:skip=1x", "all:skip=1"}) {
    EXPECT_THAT(error_of([&] { parse_window(spelling); }), testing::HasSubstr("unknown window"));
  }
}

TEST(StepTime, IncludesWorkInFlightAtTheEnd) {
  EXPECT_EQ(value_of(updates_by("aaaaa").launch("k", 49ms, 49ms, 56ms), "step_time", "steps"),
            13e6);
}

TEST(StepTime, TakesOnlyWholeStepsOfTheWindow) {
  TraceBuilder trace = updates_by("aaa");
  trace.range("Optimizer.step#a", 89ms, 90ms).range("some", 5ms, 80ms).range("none", 11ms, 25ms);
  EXPECT_EQ(value_of(trace, "step_time", "nvtx:some"), 10e6);
  EXPECT_EQ(value_of(trace, "step_time", "nvtx:none"), std::nullopt);
}

TEST(DataWaitTime, IsTheWaitingWithinTheWindowAndAbsentWithoutALoader) {
  TraceBuilder trace = updates_by("aaaaa");
  EXPECT_EQ(value_of(trace, "data_wait_time", "steps"), std::nullopt);
  EXPECT_EQ(value_of(trace.range("DataLoader.__next__", 0ms, 5ms), "data_wait_time", "steps"), 0);
  trace.range("DataLoader.__next__", 30ms, 34ms).range("enumerate(DataLoader)#x", 31ms, 33ms);
  EXPECT_EQ(value_of(trace, "data_wait_time", "steps"), 4e6);
}

}  // namespace
}  // namespace perfgate::test
