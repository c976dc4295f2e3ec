#include <gmock/gmock.h>

#include "tests/framework/gate/gating.hpp"

namespace perfgate::test {
namespace {

using testing::HasSubstr;

WorkloadReport gate_on(const Budget& budget, const std::vector<double>& before,
                       const std::vector<double>& after, const Policy& policy = {}) {
  const auto run_of = [&](const std::vector<double>& samples) {
    Measurement run{{}, static_cast<int>(samples.size())};
    series_in(run, budget.metric, budget.scope).samples = samples;
    return run;
  };
  const Measurement baseline = run_of(before);
  return judge({&budget, 1}, {&baseline, run_of(after)}, policy);
}

Budget within(const char* metric, double share) {
  return {.metric = metric, .max_increase = Allowance{share}};
}

std::vector<double> eight_quiet_runs() {
  return {1000, 1001, 1002, 1000, 1001, 1002, 1000, 1001};
}

TEST(Undecided, IsAnInconclusiveCheckWhoseEstimateIsBeyondItsLimit) {
  const Budget budget = within("wall_time", 0.1);
  EXPECT_EQ(exit_of(gate_on(budget, {100}, {124})), 4);
  EXPECT_EQ(exit_of(gate_on(budget, {80, 100, 120}, {100, 120, 140})), 4);
  for (const WorkloadReport& report :
       {gate_on(budget, {100}, {105}), gate_on(budget, {80, 100, 120}, {85, 105, 125})}) {
    EXPECT_EQ(report.outcome, Verdict::inconclusive);
    EXPECT_EQ(exit_of(report), 0);
  }
}

TEST(Undecided, HoldsForFloorsAndFixedLimits) {
  EXPECT_EQ(exit_of(gate_on({.metric = "wall_time", .max_decrease = Allowance{0.1}}, {100}, {80})),
            4);
  const Budget fixed{.metric = "wall_time", .max = 100};
  EXPECT_EQ(exit_of(gate_on(fixed, {100}, {95, 110, 120})), 4);
  EXPECT_EQ(exit_of(gate_on(fixed, {100}, {80, 95, 105})), 0);
}

TEST(Undecided, DoesNotBlockWhereACheckOnlyReports) {
  WorkloadReport report = gate_on(within("wall_time", 0.1), {100}, {124});
  report.checks.at(0).budget.gate = false;
  report.checks.push_back({.verdict = Verdict::inconclusive});
  EXPECT_EQ(exit_of(report), 0);
}

TEST(RecurringOutliers, CountWithTheirWholeSize) {
  for (const auto& [one, other] :
       {std::pair(10'000, 10'000), {1600, 4000}, {1300, 1302}, {1400, 10'000}}) {
    std::vector<double> after = eight_quiet_runs();
    after[1] = one;
    after[5] = other;
    const WorkloadReport report = gate_on(within("kernel_time", 0.03), eight_quiet_runs(), after);
    EXPECT_EQ(exit_of(report), 4) << one;
    EXPECT_NEAR(*report.checks.at(0).current, (6004.0 + one + other) / 8, 1);
    EXPECT_THAT(report.checks.at(0).note, HasSubstr("2 of 8 runs"));
  }
}

TEST(RecurringOutliers, CountAgainstFixedLimitsAndRates) {
  std::vector<double> after = eight_quiet_runs();
  after[1] = after[5] = 10'000;
  EXPECT_EQ(exit_of(gate_on({.metric = "kernel_time", .max = 1100}, {1000}, after)), 4);
  after[1] = after[5] = 100;
  const Budget rate{.metric = "items_per_second",
                    .scope = {Scope::Kind::benchmark, "sort"},
                    .max_decrease = Allowance{0.05}};
  EXPECT_EQ(exit_of(gate_on(rate, eight_quiet_runs(), after)), 4);
}

TEST(RecurringOutliers, AreNoNewsIfTheBaselineHadThem) {
  std::vector<double> runs = eight_quiet_runs();
  runs[1] = runs[5] = 10'000;
  EXPECT_EQ(exit_of(gate_on(within("kernel_time", 0.03), runs, runs)), 0);
}

TEST(RecurringOutliers, AreNotExcusedByOneAccidentInTheBaseline) {
  std::vector<double> before = eight_quiet_runs();
  std::vector<double> after = before;
  before[0] = 2500;
  after[1] = 3000;
  after[5] = 3500;
  EXPECT_EQ(exit_of(gate_on(within("kernel_time", 0.03), before, after)), 4);
}

TEST(RecurringOutliers, CountAmongManyRunsIfTheyAreAlike) {
  const auto exit_with = [](double one, double other) {
    std::vector<double> after = {1000, 1001, 1002, 999,  1000, 1001, 1002,
                                 999,  1000, 1001, 1002, 999,  one,  other};
    return exit_of(gate_on(within("kernel_time", 0.03), eight_quiet_runs(), after));
  };
  EXPECT_EQ(exit_with(1520, 1525), 4);
  EXPECT_EQ(exit_with(1520, 1900), 0);
}

TEST(AnExtremeOutlier, PassesAloneButAsksForMoreRuns) {
  std::vector<double> after = eight_quiet_runs();
  after[1] = 10'000;
  const Check check = gate_on(within("kernel_time", 0.03), eight_quiet_runs(), after).checks.at(0);
  EXPECT_EQ(check.verdict, Verdict::passed);
  EXPECT_TRUE(check.wants_runs);
}

/// Fifteen runs, of which `slow` are a tenth slower.
std::vector<double> in_two_modes(int slow, double factor = 1) {
  std::vector<double> runs(15);
  for (int run = 0; run < 15; ++run) {
    runs[run] = factor * (1000 + run % 3) * (run < slow ? 1.1 : 1);
  }
  return runs;
}

TEST(TwoModes, AreComparedModeByModeOnlyWhereChanceExplainsTheirShares) {
  const Budget budget = within("kernel_time", 0.02);
  EXPECT_EQ(exit_of(gate_on(budget, in_two_modes(4), in_two_modes(8))), 0);
  EXPECT_NE(exit_of(gate_on(budget, in_two_modes(4), in_two_modes(13))), 0);
  EXPECT_NE(exit_of(gate_on(budget, in_two_modes(0), in_two_modes(5))), 0);
  EXPECT_NE(exit_of(gate_on(budget, in_two_modes(4), in_two_modes(4, 1.03))), 0);
}

}  // namespace
}  // namespace perfgate::test
