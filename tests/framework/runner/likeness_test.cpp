#include "framework/runner/turns/likeness.hpp"

#include <gtest/gtest.h>

namespace perfgate::test {
namespace {

Sample light(double wall_time) {
  Sample sample;
  sample.add(subject_of(Scope{}), "wall_time", wall_time);
  return sample;
}

Sample traced(double wall_time) {
  Sample sample = light(wall_time);
  sample.add(subject_of(Scope{}), "kernel_count", 20'000);
  return sample;
}

void compare(const Sample& alone, const Sample& beside_others) {
  require_like_first(std::vector(3, beside_others),
                     {.figures = alone.subjects.at(subject_of(Scope{}))}, false);
}

TEST(Likeness, AllowsLightRunsWhatTracingCostTheFirst) {
  EXPECT_NO_THROW(compare(traced(1160), light(967)));
  EXPECT_THROW(compare(traced(1160), light(700)), Collision);
}

TEST(Likeness, HoldsRunsOfOneKindCloser) {
  EXPECT_NO_THROW(compare(traced(1160), traced(1100)));
  EXPECT_THROW(compare(traced(1160), traced(967)), Collision);
  EXPECT_THROW(compare(light(1160), light(967)), Collision);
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
