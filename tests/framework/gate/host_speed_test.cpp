#include "framework/gate/host_speed.hpp"

#include <gmock/gmock.h>

#include "framework/sampling/launch_pace.hpp"
#include "tests/framework/gate/gating.hpp"

namespace perfgate::test {
namespace {

struct Timed {
  double wall_ms = 0;
  double launch_ns = 0;
  double yardstick_us = 0;
};
using Runs = std::vector<Timed>;

// An unchanged training loop on an H200, whose kernels take 644 ms. Its host was quiet for the
// baseline, and had busy neighbours a minute later.
const Runs k_quiet{{794, 6909, 1667}, {816, 7142, 1656}, {794, 6817, 1678}, {800, 6754, 1679},
                   {785, 6701, 1677}, {791, 6850, 1617}, {801, 6948, 1684}, {797, 6865, 1680},
                   {804, 6998, 1730}, {812, 7051, 1698}, {827, 7266, 1716}, {815, 7093, 1691},
                   {810, 7028, 1732}, {795, 6856, 1697}, {803, 6944, 1704}};
const Runs k_busy{
    {945, 8861, 2672}, {960, 9071, 1836}, {995, 9249, 1808}, {996, 9230, 2869}, {1002, 9132, 2838}};

Measurement paced(const Runs& runs, double added_ms = 0, double brisk = 0.9) {
  Measurement measurement{{.window = "all"}};
  for (const Timed& run : runs) {
    Sample sample;
    const double wall = run.wall_ms + added_ms;
    sample.add(subject_of(Scope{}), "wall_time", wall * 1e6);
    sample.add(subject_of(Scope{}), "gpu_idle_fraction", 1 - 644 / wall);
    sample.add(subject_of(Scope{}), "kernel_count", 20200);
    sample.add({subjects::k_figure, "rate"}, "rate", 1e6 / wall);
    sample.add({subjects::k_figure, "accuracy"}, "accuracy",
               90 - added_ms / 10 + measurement.runs % 2 * 0.01);
    sample.add({subjects::k_yardstick, launch_pace::k_name}, launch_pace::k_each, run.launch_ns);
    sample.add({subjects::k_yardstick, launch_pace::k_name}, launch_pace::k_brisk, brisk);
    sample.add({subjects::k_yardstick, "y"}, k_time, run.yardstick_us * 1e3);
    measurement.add(sample);
  }
  return measurement;
}

const Budget k_wall_time{.metric = "wall_time", .max_increase = Allowance{0.1}};

Budget printed(const std::string& name) {
  return {.metric = name, .scope = {Scope::Kind::figure, name}, .max_decrease = Allowance{0.1}};
}

Check check_of(const Measurement& baseline, const Measurement& current,
               const Budget& budget = k_wall_time) {
  return judge({{budget}}, {&baseline, current}, {.limits = 13, .looks = 13}).checks.at(0);
}

TEST(HostSpeed, ABusyNeighbourFailsNoUnchangedCode) {
  const Budget idle{.metric = "gpu_idle_fraction", .max_increase = Allowance{0.1, false}};
  for (const Budget& budget : {k_wall_time, idle, printed("rate")}) {
    const Check check = check_of(paced(k_quiet), paced(k_busy), budget);
    EXPECT_EQ(check.verdict, Verdict::passed) << budget.metric;
    EXPECT_THAT(check.note, testing::HasSubstr("at one speed"));
  }
  EXPECT_EQ(check_of(paced(k_quiet), paced(k_busy)).current_samples.front(), 945e6);
}

TEST(HostSpeed, HidesNoSlowdownWhicheverSideHadTheNeighbour) {
  EXPECT_EQ(check_of(paced(k_quiet), paced(k_busy, 250)).verdict, Verdict::regressed);
  // These runs are only 7% slower than the baseline's.
  EXPECT_EQ(check_of(paced(k_busy), paced(k_quiet, 250)).verdict, Verdict::regressed);
  EXPECT_EQ(check_of(paced(k_busy), paced(k_quiet)).verdict, Verdict::passed);
}

TEST(HostSpeed, ExcusesNoSlowerLaunchesThatTheYardstickDoesNotBearOut) {
  Runs spinning = k_busy;
  for (Timed& run : spinning) {
    run.yardstick_us = 1690;
  }
  EXPECT_EQ(check_of(paced(k_quiet), paced(spinning)).verdict, Verdict::regressed);
}

TEST(HostSpeed, ExcusesNoFigureThatDoesNotGoWithTime) {
  EXPECT_EQ(check_of(paced(k_quiet), paced(k_busy, 150), printed("accuracy")).verdict,
            Verdict::regressed);
}

TEST(HostSpeed, LeavesUndecidedWhatItMayOrMayNotExplain) {
  // Neither side shows how it follows the pace, and the idle time may all be spent asleep.
  const Runs before{{1000, 6000, 1700}, {1002, 6000, 1701}, {1001, 6000, 1702}};
  const Runs after{{1200, 9000, 2900}, {1202, 9000, 2901}, {1201, 9000, 2902}};
  EXPECT_EQ(check_of(paced(before, 0, 0), paced(after, 0, 0)).undecided, Undecided::beyond_limit);
  EXPECT_EQ(check_of(paced(before), paced(after)).verdict, Verdict::passed);
}

TEST(HostSpeed, IsLeftAloneWhereItIsSteadyOrLaunchesDiffer) {
  const Measurement quiet = paced(k_quiet);
  EXPECT_FALSE(at_one_speed(k_wall_time, {&quiet, paced(k_quiet, 100)}));
  Measurement busy = paced(k_busy);
  EXPECT_TRUE(at_one_speed(k_wall_time, {&quiet, busy}));
  series_in(busy, "kernel_count").samples.assign(k_busy.size(), 30000);
  EXPECT_FALSE(at_one_speed(k_wall_time, {&quiet, busy}));
}

TEST(HostSpeed, KeepsNoBlessingFromItsLightRuns) {
  Runs mixed = k_quiet;
  mixed.insert(mixed.end(), k_busy.begin(), k_busy.end());
  const Measurement runs = paced(mixed);
  EXPECT_FALSE(at_one_speed(k_wall_time, {&runs, runs}));
}

}  // namespace
}  // namespace perfgate::test
