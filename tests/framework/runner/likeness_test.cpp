#include "framework/runner/turns/likeness.hpp"

#include <gtest/gtest.h>

namespace perfgate::test {
namespace {

/// Three runs beside others with a traced one alone, which took 1160.
void compare(RunKind kind, double wall_time) {
  const auto taking = [](double time) {
    Sample sample;
    sample.add(subject_of(Scope{}), "wall_time", time);
    return sample;
  };
  require_like_first(std::vector(3, taking(wall_time)), kind == RunKind::light ? 3 : 0,
                     {.figures = taking(1160).subjects.at(subject_of(Scope{}))}, false);
}

TEST(Likeness, AllowsLightRunsWhatTracingCostTheFirst) {
  EXPECT_NO_THROW(compare(RunKind::light, 967));
  EXPECT_THROW(compare(RunKind::light, 700), Collision);
}

TEST(Likeness, HoldsRunsOfOneKindCloser) {
  EXPECT_NO_THROW(compare(RunKind::traced, 1100));
  EXPECT_THROW(compare(RunKind::traced, 967), Collision);
}

TEST(Likeness, SeesAFewPercentOfHiddenWaitWhereAnotherThreadSleepsToo) {
  using namespace std::chrono_literals;
  const TimeInTurns control{1300ms, 200ms, 205ms};
  EXPECT_TRUE(hides_waits({1250ms, 200ms, 205ms}, control));
  EXPECT_FALSE(hides_waits({1290ms, 200ms, 205ms}, control));
  EXPECT_FALSE(hides_waits({1250ms, 200ms, 200ms}, {1300ms, 200ms, 200ms}));
}

}  // namespace
}  // namespace perfgate::test
