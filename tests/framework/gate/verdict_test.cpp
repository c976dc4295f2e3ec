#include "framework/gate/verdict.hpp"

#include <gtest/gtest.h>

#include <string_view>
#include <vector>

#include "tests/support/measurements.hpp"

namespace perfgate::test {
namespace {

using Samples = std::vector<double>;

/// Paired, so that there is no drift to allow for.
Check compare(const Budget& budget, const Series* baseline, const Series* current,
              const Policy& policy) {
  const auto side_with = [&](const Series* series) {
    Measurement side;
    if (series != nullptr) {
      series_in(side, budget.metric, budget.scope) = *series;
    }
    return side;
  };
  const Measurement before = side_with(baseline);
  return check_budget(
      {budget},
      {baseline != nullptr ? &before : nullptr, side_with(current), Diff::Taken::in_turns}, policy,
      {});
}

/// No samples stand for no series.
Check compared(const Budget& budget, const Samples& baseline, const Samples& current) {
  const Series before{.samples = baseline};
  const Series after{.samples = current};
  return compare(budget, baseline.empty() ? nullptr : &before, current.empty() ? nullptr : &after,
                 {});
}

std::string_view verdict_on(const Budget& budget, const Samples& baseline, const Samples& current) {
  return k_verdict_names.of(compared(budget, baseline, current).verdict);
}

/// Five runs within 0.2% of `value`.
Samples around(double value) {
  return {value, value * 1.001, value * 0.999, value * 1.002, value * 0.998};
}

TEST(Counts, AreJudgedExactlyFromOneRunASide) {
  const Budget budget{.metric = "kernel_count", .max_increase = Allowance{0}};
  EXPECT_EQ(verdict_on(budget, {1e9}, {1e9}), "passed");
  EXPECT_EQ(verdict_on(budget, {1e9}, {1e9 + 1}), "regressed");
  EXPECT_EQ(verdict_on(budget, {1e9}, {1e9 - 1}), "improved");
  EXPECT_EQ(verdict_on(budget, {7, 7, 7}, {0, 0, 0}), "improved");
}

TEST(Counts, RegressFromZeroUnderAnyRelativeLimit) {
  const Budget budget{.metric = "sync_count", .max_increase = Allowance{0.5}};
  EXPECT_EQ(verdict_on(budget, {0, 0}, {0, 0}), "passed");
  EXPECT_EQ(verdict_on(budget, {0, 0}, {1, 1}), "regressed");
  EXPECT_EQ(compared(budget, {0, 0}, {3, 3}).change, (Change{3, false, Bounds{3, 3}}));
}

TEST(Counts, MayReachTheirLimitExactly) {
  const Budget budget{.metric = "sync_count",
                      .max_increase = Allowance{0.7 / 100},
                      .max_decrease = Allowance{.amount = 2, .relative = false}};
  EXPECT_EQ(verdict_on(budget, {1000}, {1007}), "passed");
  EXPECT_EQ(verdict_on(budget, {1000}, {1008}), "regressed");
  EXPECT_EQ(verdict_on(budget, {1000}, {998}), "passed");
  EXPECT_EQ(verdict_on(budget, {1000}, {997}), "regressed");
}

TEST(Counts, AreOverBudgetIfAnyRunIs) {
  const Budget budget{.metric = "sync_count", .max = 4, .min = 2};
  EXPECT_EQ(verdict_on(budget, {}, {2, 4}), "passed");
  EXPECT_EQ(verdict_on(budget, {}, {1}), "over_budget");
  const Check check = compared(budget, {}, {4, 4, 4, 4, 5});
  EXPECT_EQ(check.verdict, Verdict::over_budget);
  EXPECT_EQ(check.note, "1 of 5 runs were beyond the limit");
}

TEST(Times, AreHeldToRelativeAndAbsoluteIncreases) {
  for (const Allowance allowance : {Allowance{0.05}, Allowance{50, false}}) {
    const Budget budget{.metric = "kernel_time", .max_increase = allowance};
    EXPECT_EQ(verdict_on(budget, around(1000), around(1100)), "regressed");
    EXPECT_EQ(verdict_on(budget, around(1000), around(1030)), "passed");
    EXPECT_EQ(verdict_on(budget, around(1000), around(970)), "passed");
    EXPECT_EQ(verdict_on(budget, around(1000), around(900)), "improved");
  }
}

TEST(Times, AreHeldToRelativeAndAbsoluteDecreases) {
  for (const Allowance allowance : {Allowance{0.05}, Allowance{50, false}}) {
    const Budget budget{.metric = "kernel_time", .max_decrease = allowance};
    EXPECT_EQ(verdict_on(budget, around(1000), around(900)), "regressed");
    EXPECT_EQ(verdict_on(budget, around(1000), around(970)), "passed");
    EXPECT_EQ(verdict_on(budget, around(1000), around(1100)), "passed");
  }
}

TEST(Times, AreHeldToBoundsWithoutABaseline) {
  const Budget budget{.metric = "wall_time", .max = 1100, .min = 900};
  EXPECT_EQ(verdict_on(budget, {}, around(1000)), "passed");
  EXPECT_EQ(verdict_on(budget, {}, around(1200)), "over_budget");
  EXPECT_EQ(verdict_on(budget, {}, around(800)), "over_budget");
  EXPECT_EQ(verdict_on(budget, {}, {1000, 1100, 1200}), "inconclusive");
}

TEST(Times, AreInconclusiveWhenTheRunsCannotTell) {
  const Budget budget{.metric = "wall_time", .max_increase = Allowance{0.1}};
  EXPECT_EQ(verdict_on(budget, {700, 1000, 1300}, {800, 1100, 1400}), "inconclusive");
  EXPECT_EQ(verdict_on(budget, {1000}, {5000}), "inconclusive");
  EXPECT_EQ(compared(budget, {1000}, {5000}).change, (Change{4, true, std::nullopt}));
}

TEST(Change, HasAStudentIntervalOnItsDifference) {
  // 0.3 and 2.776 * 0.01 * sqrt(2/3) either way.
  const Budget budget{.metric = "gpu_idle_fraction", .max_increase = Allowance{0.1, false}};
  const Change change = *compared(budget, {0.19, 0.2, 0.21}, {0.49, 0.5, 0.51}).change;
  EXPECT_FALSE(change.relative);
  EXPECT_NEAR(change.interval->low, 0.27733, 1e-5);
  EXPECT_NEAR(change.interval->high, 0.32267, 1e-5);
}

TEST(Change, HasAStudentIntervalOnTheLogarithmOfItsRatio) {
  // A ratio of 2, and a factor of 1.1 ^ (2.776 * sqrt(2/3)) either way.
  const Budget budget{.metric = "kernel_time", .max_increase = Allowance{0.03}};
  const Change change = *compared(budget, {100, 110, 121}, {200, 220, 242}).change;
  EXPECT_NEAR(change.estimate, 1, 1e-9);
  EXPECT_NEAR(change.interval->low, 0.6114, 1e-4);
  EXPECT_NEAR(change.interval->high, 1.4824, 1e-4);
}

TEST(Budget, TakesTheWorstOfItsLimits) {
  const Budget budget{.metric = "sync_count", .max = 10, .max_increase = Allowance{0}};
  EXPECT_EQ(verdict_on(budget, {}, {5}), "no_baseline");
  EXPECT_EQ(verdict_on(budget, {}, {11}), "over_budget");
  EXPECT_EQ(verdict_on(budget, {20}, {11}), "over_budget");
  EXPECT_EQ(verdict_on(budget, {5}, {11}), "regressed");
}

TEST(Budget, OnWhatWasNotMeasuredIsInvalid) {
  const Budget budget{.metric = "sync_count", .max = 0};
  EXPECT_EQ(verdict_on(budget, {0}, {}), "invalid");
  const Series unmatched{.missing = "no range matches"};
  const Check check = compare(budget, nullptr, &unmatched, {});
  EXPECT_EQ(check.verdict, Verdict::invalid);
  EXPECT_EQ(check.current, std::nullopt);
  EXPECT_EQ(check.note, "no range matches");
}

TEST(Counts, ThatVaryHaveNoOutliers) {
  const Budget budget{.metric = "sync_count", .max_increase = Allowance{0}};
  EXPECT_EQ(verdict_on(budget, {100, 100, 100}, {100, 100, 100, 100, 200}), "inconclusive");
  EXPECT_EQ(verdict_on(budget, {100, 100, 100}, {101, 150, 101}), "regressed");
  EXPECT_EQ(verdict_on(budget, {100, 100, 100}, {100, 60, 100}), "passed");
}

TEST(Counts, ThatVaryOnBothSidesGetStatistics) {
  const Budget budget{.metric = "sync_count", .max_increase = Allowance{0}};
  const Samples baseline{100, 103, 98, 101, 99, 102};
  EXPECT_EQ(verdict_on(budget, baseline, {103, 103, 103}), "inconclusive");
  EXPECT_EQ(verdict_on(budget, baseline, {120, 123, 119}), "regressed");
}

TEST(AnOutlier, FailsNoGoodChangeHoweverLongTheBaseline) {
  const Budget budget{.metric = "kernel_time", .max_increase = Allowance{0.02}};
  Samples baseline;
  for (int i = 0; i < 100; ++i) {
    baseline.push_back(1000 + i % 5);
  }
  for (const Samples& current :
       {Samples{2000}, Samples{1001, 2000}, Samples{1001, 2000, 1003}, Samples{1001, 2000, 2000}}) {
    EXPECT_EQ(verdict_on(budget, baseline, current), "inconclusive");
    EXPECT_TRUE(compared(budget, baseline, current).wants_runs);
  }
  const Check check = compared(budget, baseline, {1001, 2000, 1003, 1002, 1000});
  EXPECT_EQ(check.verdict, Verdict::passed);
  EXPECT_EQ(check.note, "without 1 outlier");
}

TEST(AnOutlier, HidesNoBadChangeFromEitherSide) {
  const Budget budget{.metric = "kernel_time", .max_increase = Allowance{0.02}};
  EXPECT_EQ(verdict_on(budget, {1000, 1001, 3000, 999, 1002}, around(1050)), "regressed");
  EXPECT_EQ(verdict_on(budget, around(1000), {1050, 1051, 3000, 1049, 1052}), "regressed");
}

TEST(TwoModes, RegressOnlyIfBothMoved) {
  const Budget budget{.metric = "kernel_time", .max_increase = Allowance{0.02}};
  const Samples baseline{1000, 1500, 1001, 1502, 999, 1499, 1002, 1501};
  EXPECT_EQ(verdict_on(budget, baseline, {1500, 1501, 1499}), "inconclusive");
  EXPECT_EQ(verdict_on(budget, baseline, {1000, 1501, 1001, 1499}), "inconclusive");
  EXPECT_EQ(verdict_on(budget, baseline, {1100, 1651, 1101, 1649}), "regressed");
}

TEST(AnInconclusiveCheck, NamesALimitAndARunCountThatDoDecide) {
  Budget budget{.metric = "wall_time", .max_increase = Allowance{0.05}};
  const Samples runs{900, 1000, 1100};
  const Check check = compared(budget, runs, runs);
  ASSERT_EQ(check.verdict, Verdict::inconclusive);
  EXPECT_EQ(check.note, "about 24 runs a side would decide, or a limit of 26.0%");

  Samples longer;
  while (std::ssize(longer) < check.deciding_runs.value()) {
    longer.insert(longer.end(), runs.begin(), runs.end());
  }
  EXPECT_EQ(verdict_on(budget, longer, longer), "passed");
  budget.max_increase = check.deciding_limit.value();
  EXPECT_EQ(verdict_on(budget, runs, runs), "passed");
}

TEST(AnInconclusiveCheck, PointsToABaselineThatStoppedEarly) {
  const std::vector<Budget> budgets{{.metric = "wall_time", .max_increase = Allowance{0.05}}};
  Measurement baseline{.runs = 3};
  baseline[subject_of(Scope{})].figures["wall_time"].samples = {900, 1000, 1100};
  const Measurement current = baseline;
  EXPECT_THAT(judge(budgets, {&baseline, current}, {}).notes, testing::IsEmpty());
  baseline.stopped_early = true;
  EXPECT_THAT(judge(budgets, {&baseline, current}, {}).notes,
              testing::ElementsAre(testing::HasSubstr("stopped after 3 runs")));
}

TEST(AnInconclusiveCheck, NamesNoLimitThatWouldGateNothing) {
  const Budget budget{.metric = "wall_time", .max_increase = Allowance{0.05}};
  const Check check = compared(budget, Samples{900, 1000, 1100}, Samples{1000, 9000, 30000});
  ASSERT_EQ(check.verdict, Verdict::inconclusive);
  EXPECT_FALSE(check.deciding_limit);
  EXPECT_THAT(check.note, testing::AllOf(testing::HasSubstr("would decide"),
                                         testing::Not(testing::HasSubstr("limit"))));
}

TEST(LightRuns, AreComparedOnlyWithLightRuns) {
  const Budget budget{.metric = "wall_time", .max_increase = Allowance{0.05}};
  const Series traced{.samples = around(1150)};
  const Series both{.samples = around(1150), .light = around(1000)};
  const Series waiting{.samples = around(1150), .light = Samples()};
  EXPECT_NEAR(compare(budget, &both, &both, {}).current.value(), 1000, 1);
  EXPECT_NEAR(compare(budget, nullptr, &both, {}).current.value(), 1000, 1);
  for (const Check& mixed :
       {compare(budget, &traced, &both, {}), compare(budget, &both, &traced, {})}) {
    EXPECT_EQ(mixed.kind, RunKind::traced);
    EXPECT_EQ(mixed.change.value().estimate, 0);
  }
  const Check early = compare(budget, &both, &waiting, {});
  EXPECT_EQ(early.verdict, Verdict::inconclusive);
  EXPECT_EQ(early.kind, RunKind::light);
}

TEST(Times, ThatGrewManyFoldRegressThoughTheyAlsoGotNoisier) {
  const Budget budget{.metric = "wall_time", .max_increase = Allowance{0.5}};
  const Series before{.samples = around(1000)};
  const Series after{.samples = {12'000, 14'000}};
  EXPECT_EQ(compare(budget, &before, &after, {.limits = 20, .looks = 13}).verdict,
            Verdict::regressed);
}

TEST(Times, NeedLessEvidenceAfterABatchOfTheirRunsSparedSomeLooks) {
  const Budget budget{.metric = "wall_time", .max_increase = Allowance{0.01}};
  Measurement before;
  Measurement after;
  series_in(before, budget.metric, {}).samples = {100, 102, 98, 101, 99};
  series_in(after, budget.metric, {}).samples = {104, 106, 102, 105, 103};
  const auto verdict = [&] {
    const Diff diff(&before, after, Diff::Taken::in_turns);
    return check_budget({budget}, diff, {.limits = 2, .looks = 13}, {}).verdict;
  };
  EXPECT_EQ(verdict(), Verdict::inconclusive);
  after.spared_looks[RunKind::light] = 12;
  EXPECT_EQ(verdict(), Verdict::inconclusive);
  after.spared_looks[RunKind::traced] = 12;
  EXPECT_EQ(verdict(), Verdict::regressed);
}

}  // namespace
}  // namespace perfgate::test
