#include <gmock/gmock.h>

#include "tests/framework/gate/gating.hpp"

namespace perfgate::test {
namespace {

using testing::HasSubstr;

using Kernels = std::vector<Launches>;

WorkloadReport instead_of_two_kernels(const Kernels& kernels,
                                      Diff::Taken taken = Diff::Taken::apart,
                                      const Policy& policy = {}) {
  const Measurement baseline = launching({{"add", 120, 10, 8}, {"gemm", 120, 30, 8}});
  return judge({}, {&baseline, launching(kernels), taken}, policy);
}

TEST(Gains, FromLosingMostOfTheWorkAreUndecided) {
  for (const Kernels& kernels :
       {Kernels{{"add", 120, 10, 8}}, Kernels{{"add", 60, 10, 8}, {"gemm", 60, 30, 8}},
        Kernels{{"add", 60, 18, 8}, {"gemm", 60, 54, 8}}}) {
    const WorkloadReport report = instead_of_two_kernels(kernels);
    EXPECT_EQ(exit_of(report), 4);
    EXPECT_EQ(report.checks.at(0).undecided, Undecided::implausible_gain);
    EXPECT_THAT(report.checks.at(0).note, HasSubstr("120 launches are gone"));
    EXPECT_FALSE(report.checks.at(0).wants_runs);
  }
}

TEST(Gains, DoNotHideSlowerLaunchesInAShorterLoop) {
  const WorkloadReport report = instead_of_two_kernels({{"add", 80, 15, 8}, {"gemm", 80, 45, 8}});
  EXPECT_EQ(exit_of(report), 4);
  EXPECT_THAT(report.checks, testing::Contains(testing::Field(&Check::note, HasSubstr("+50"))));
}

TEST(Gains, OfTenTimesAreUndecidedUntilAccepted) {
  const Kernels tenth{{"add", 120, 1, 8}, {"gemm", 120, 3, 8}};
  EXPECT_EQ(exit_of(instead_of_two_kernels(tenth)), 4);
  EXPECT_EQ(exit_of(instead_of_two_kernels(tenth, Diff::Taken::in_turns)), 4);
  EXPECT_EQ(exit_of(instead_of_two_kernels(tenth, Diff::Taken::in_turns, {.accepted = true})), 0);
}

TEST(Gains, FromTuningFusingBatchingOrDroppingAThirdSuggestABless) {
  for (const Kernels& kernels :
       {Kernels{{"add", 120, 10, 8}, {"gemm", 120, 15, 8}}, Kernels{{"fused", 120, 25, 8}},
        Kernels{{"add", 30, 25, 32}, {"gemm", 30, 70, 32}}, Kernels{{"gemm", 120, 30, 8}},
        Kernels{{"add", 80, 10, 8}, {"gemm", 80, 30, 8}}}) {
    const WorkloadReport report = instead_of_two_kernels(kernels);
    EXPECT_EQ(report.outcome, Verdict::improved);
    EXPECT_THAT(report.notes, testing::ElementsAre(HasSubstr("perfgate bless")));
  }
}

TEST(Gains, FromLostWorkBlockEvenIfNoBudgetSeesThem) {
  Measurement baseline = launching({{"gemm", 100, 30}});
  Measurement current = launching({{"gemm", 2, 30}});
  add_steady(baseline, {}, {{"step_time", 30}});
  add_steady(current, {}, {{"step_time", 30}});
  const std::vector<Budget> budgets{{.metric = "step_time", .max_increase = Allowance{0.1}}};
  EXPECT_EQ(exit_of(judge(budgets, {&baseline, current}, {})), 4);
}

TEST(Gains, OfARateAreDoubtedAsThoseOfATime) {
  const Scope scope{Scope::Kind::benchmark, "sort"};
  const std::vector<Budget> budgets{
      {.metric = "items_per_second", .scope = scope, .max_decrease = Allowance{0.05}}};
  const auto exit_at = [&](double rate) {
    Measurement baseline = steady({});
    Measurement current = steady({});
    add_steady(baseline, scope, {{"items_per_second", 100}});
    add_steady(current, scope, {{"items_per_second", rate}});
    return exit_of(judge(budgets, {&baseline, current}, {}));
  };
  EXPECT_EQ(exit_at(300), 0);
  EXPECT_EQ(exit_at(5000), 4);
}

TEST(Gains, OfARangeWhoseWorkMovedOutAreUndecided) {
  const Scope scope{Scope::Kind::range, "forward"};
  for (const std::string metric : {"kernel_time", "wall_time"}) {
    const std::vector<Budget> budgets{
        {.metric = metric, .scope = scope, .max_increase = Allowance{0.05}}};
    const auto run_with = [&](double within, double outside) {
      Measurement run = steady({{metric, within + outside}});
      add_steady(run, scope, {{metric, within}});
      if (metric == "kernel_time") {
        add_steady(run, scope, {{"kernel_count", 10}});
      }
      return run;
    };
    const Measurement baseline = run_with(600, 400);
    const WorkloadReport moved = judge(budgets, {&baseline, run_with(400, 600)}, {});
    EXPECT_EQ(exit_of(moved), 4) << metric;
    EXPECT_THAT(moved.checks.at(0).note, HasSubstr("moved"));
    EXPECT_EQ(judge(budgets, {&baseline, run_with(400, 400)}, {}).outcome, Verdict::improved);
  }
}

TEST(Gains, OfARangeThatAreWithinItsNoiseAreNoMove) {
  using Times = std::vector<double>;
  const Budget budget{.metric = "wall_time",
                      .scope = {Scope::Kind::range, "update"},
                      .max_increase = Allowance{10}};
  const auto side = [&](const Times& within, double whole) {
    Measurement run{{.window = "all"}, static_cast<int>(within.size())};
    series_in(run, "wall_time", budget.scope).samples = within;
    series_in(run, "wall_time").samples = Times(within.size(), whole);
    return run;
  };
  const auto exit_between = [&](const Times& before, const Times& after) {
    const Measurement baseline = side(before, 230'000);
    return exit_of(judge({&budget, 1}, {&baseline, side(after, 330'000)}, {}));
  };
  EXPECT_EQ(exit_between({221}, {195}), 0);
  EXPECT_EQ(exit_between({190, 220, 250}, {165, 190, 225}), 0);
  EXPECT_EQ(exit_between({221}, {100}), 4);
  EXPECT_EQ(exit_between({218, 220, 222}, {188, 190, 192}), 4);
}

using Figures = std::map<std::string, double>;

int exit_of_range(const std::string& metric, const std::array<Figures, 2>& within,
                  const std::array<Figures, 2>& whole) {
  const Budget budget{
      .metric = metric, .scope = {Scope::Kind::range, "forward"}, .max_increase = Allowance{0.05}};
  std::array sides{steady(whole[0]), steady(whole[1])};
  add_steady(sides[0], budget.scope, within[0]);
  add_steady(sides[1], budget.scope, within[1]);
  return exit_of(judge({&budget, 1}, {sides.data(), sides[1]}, {}));
}

TEST(Gains, OfARangeStandBesideTinyLaunchesElsewhere) {
  const auto kernels = [](double count, double time) {
    return Figures{{"kernel_count", count}, {"kernel_time", time}};
  };
  EXPECT_EQ(exit_of_range("kernel_time", {kernels(30, 900), kernels(20, 600)},
                          {kernels(40, 1000), kernels(40, 705)}),
            0);
}

TEST(Gains, OfARangeWithKernelsAreUndecidedIfItsHostWorkMovedOut) {
  const auto times = [](double wall, double sync) {
    return Figures{{"wall_time", wall}, {"sync_time", sync}, {"kernel_count", 9}};
  };
  const std::array range{times(600, 0), times(300, 0)};
  EXPECT_EQ(exit_of_range("wall_time", range, {times(1000, 100), times(1000, 100)}), 4);
  EXPECT_EQ(exit_of_range("wall_time", range, {times(1000, 100), times(1000, 400)}), 0);
}

TEST(Gains, AreUndecidedIfABackgroundJobIsNewlyLeftUnfinished) {
  const auto exit_with = [](int before, int after, double time) {
    Measurement baseline = steady({{"wall_time", 700}});
    Measurement current = steady({{"wall_time", time}});
    baseline.unfinished = before;
    current.unfinished = after;
    return exit_of(judge({}, {&baseline, current}, {}));
  };
  EXPECT_EQ(exit_with(0, 1, 300), 4);
  EXPECT_EQ(exit_with(1, 1, 300), 0);
  EXPECT_EQ(exit_with(0, 1, 700), 0);
}

}  // namespace
}  // namespace perfgate::test
