#include "framework/gate/changed_speed.hpp"

#include <gtest/gtest.h>

#include "framework/sampling/launch_pace.hpp"
#include "tests/framework/gate/gating.hpp"

namespace perfgate::test {
namespace {

struct Timing {
  double wall_ms = 0;
  double cpu_ms = 0;
  double yardstick = 1;
  double crowding = 1;
  double gpu_ms = 0;
  double launch_ns = 0;
};

Measurement runs_with(const Timing& timing) {
  Measurement measurement{{.window = "all"}};
  for (const double noise : {0.99, 1.0, 1.01, 0.995, 1.005}) {
    Sample sample;
    sample.add(subject_of(Scope{}), "wall_time", timing.wall_ms * 1e6 * noise);
    sample.add(subject_of(Scope{}), "cpu_time", timing.cpu_ms * 1e6);
    sample.add({subjects::k_yardstick, "y"}, k_time, timing.yardstick * 1e6 * noise);
    sample.add({subjects::k_yardstick, "y"}, k_crowding, timing.crowding);
    if (timing.gpu_ms > 0) {
      sample.add(subject_of(Scope{}), "gpu_idle_fraction", 1 - timing.gpu_ms / timing.wall_ms);
      sample.add(subject_of(Scope{}), "kernel_count", 1000);
    }
    if (timing.launch_ns > 0) {
      sample.add({subjects::k_yardstick, launch_pace::k_name}, launch_pace::k_each,
                 timing.launch_ns);
    }
    measurement.add(sample);
  }
  return measurement;
}

bool hangs(const Timing& before, const Timing& after) {
  const Measurement baseline = runs_with(before);
  const Measurement current = runs_with(after);
  const Diff diff(&baseline, current);
  const Budget budget{.metric = "wall_time", .max_increase = Allowance{0.1}};
  return hangs_on_speed(judge({{budget}}, diff, {}).checks.at(0), diff);
}

TEST(ChangedSpeed, IsNoDoubtOnASteadyMachine) {
  EXPECT_FALSE(hangs({260, 260}, {260, 260}));
  EXPECT_FALSE(hangs({260, 260}, {300, 300}));
}

TEST(ChangedSpeed, MayBeBehindAFailureOnlyAsFarAsItGoes) {
  EXPECT_TRUE(hangs({260, 260}, {360, 360, 1.4}));
  EXPECT_FALSE(hangs({260, 260}, {520, 520, 1.4}));
  EXPECT_TRUE(hangs({260, 260}, {700, 260, 1, 2.5}));
  EXPECT_FALSE(hangs({260, 260}, {1400, 520, 1, 2.5}));
}

TEST(ChangedSpeed, MayHideASlowdownEvenBehindAGain) {
  EXPECT_TRUE(hangs({700, 260, 1, 2.5}, {340, 340}));
  EXPECT_TRUE(hangs({360, 360, 1.4}, {340, 340}));
  EXPECT_FALSE(hangs({360, 360, 1.4}, {260, 260}));
}

TEST(ChangedSpeed, DoesNotTouchAProgramThatSleeps) {
  EXPECT_FALSE(hangs({300, 3}, {400, 3, 1.4, 2}));
  EXPECT_FALSE(hangs({300, 3, 1.4, 2}, {300, 3}));
}

TEST(ChangedSpeed, ExplainsNoMoreThanTheGpuWasIdle) {
  EXPECT_TRUE(hangs({260, 900, 1, 1, 200}, {360, 900, 1.4, 1, 200}));
  EXPECT_FALSE(hangs({260, 900, 1, 1, 250}, {360, 900, 1.4, 1, 350}));
}

TEST(ChangedSpeed, IsNotBelievedWhereLaunchesKeptTheirPace) {
  EXPECT_FALSE(hangs({260, 900, 1, 1, 200, 5000}, {360, 900, 1.4, 1, 200, 5000}));
  EXPECT_TRUE(hangs({260, 900, 1, 1, 200, 5000}, {360, 900, 1, 1.5, 200, 5000}));
}

}  // namespace
}  // namespace perfgate::test
