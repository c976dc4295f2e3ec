#include "framework/trace/without_pauses.hpp"

#include <gtest/gtest.h>

#include "tests/support/measuring.hpp"

namespace perfgate::test {
namespace {

/// Steps of these lengths, each with a kernel of 1 ms, in turns of three with a second between.
struct PausedSteps {
  explicit PausedSteps(const std::vector<Nanos>& lengths) {
    TraceBuilder builder;
    Nanos now = 1s;
    for (std::size_t step = 0; step <= lengths.size(); ++step) {
      if (step % 3 == 0) {
        pauses.push_back({{now, now + 1s}});
        now += 1s;
      }
      if (step < lengths.size()) {
        builder.range("step", now, now + lengths[step])
            .launch("k", now + 1us, now + 2us, now + 1002us);
        now += lengths[step];
        pauses.back().first_step_end =
            ++pauses.back().steps == 1 ? now : pauses.back().first_step_end;
      }
    }
    trace = builder.range("all", 1s, now).build();
    remove_pauses(trace, pauses);
  }

  double value(const char* metric) const {
    return find_metric(metric)
        ->measure(select_window(trace, parse_window("nvtx:all")).value())
        .value();
  }

  std::vector<Pause> pauses;
  Trace trace;
};

TEST(WithoutPauses, TakesTheUsualCostOfAColdStartOffEachTurnButNotOffKernels) {
  const PausedSteps run({9ms, 8ms, 8ms, 9ms, 8ms, 8ms});
  EXPECT_NEAR(run.value("wall_time"), 48e6, 10);
  EXPECT_EQ(run.value("kernel_time"), 6e6);
  EXPECT_EQ(run.value("gpu_busy_time"), 6e6);
}

TEST(WithoutPauses, KeepsAStallWhereverInATurnItFalls) {
  EXPECT_NEAR(PausedSteps({109ms, 8ms, 8ms, 9ms, 8ms, 8ms}).value("wall_time"), 148e6, 10);
  EXPECT_NEAR(PausedSteps({8ms, 108ms, 8ms, 8ms, 8ms, 8ms}).value("wall_time"), 148e6, 10);
}

TEST(WithoutPauses, LeavesAnEvenRunAsItWouldHaveBeen) {
  const PausedSteps run(std::vector<Nanos>(12, 4ms));
  EXPECT_EQ(run.value("wall_time"), 48e6);
  EXPECT_EQ(run.value("step_time_max"), 4e6);
}

}  // namespace
}  // namespace perfgate::test
