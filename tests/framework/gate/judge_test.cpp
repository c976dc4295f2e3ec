#include "framework/gate/judge.hpp"

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "framework/compare/setup_differences.hpp"
#include "framework/gate/baseline_changes.hpp"
#include "tests/framework/gate/gating.hpp"

namespace perfgate::test {
namespace {

using testing::ElementsAre;

/// "METRIC VERDICT" for each check.
std::vector<std::string> verdicts_in(const WorkloadReport& report) {
  std::vector<std::string> lines;
  lines.reserve(report.checks.size());
  for (const Check& check : report.checks) {
    lines.push_back(check.budget.metric + " " + std::string(k_verdict_names.of(check.verdict)));
  }
  return lines;
}

WorkloadReport judged(const Measurement& baseline, const Measurement& current,
                      const std::vector<Budget>& budgets = {}) {
  return judge(budgets, {&baseline, current}, {});
}

TEST(Judge, GivesAWorkloadWithoutBudgetsTheDefaults) {
  const std::map<std::string, Allowance> expected{{"kernel_time", {0.03}},
                                                  {"wall_time", {0.1}},
                                                  {"gpu_idle_fraction", {0.1, false}},
                                                  {"peak_gpu_memory", {32e6, false}},
                                                  {"peak_tensor_memory", {64e6, false}},
                                                  {"tensor_memory_growth", {1e6, false}},
                                                  {"kernel_count", {0.02}},
                                                  {"sync_count", {0.02}},
                                                  {"alloc_count", {0.02}},
                                                  {"memcpy_bytes", {0.02}},
                                                  {"pageable_bytes", {0.02}},
                                                  {"step_time", {0.1}}};
  std::map<std::string, double> values{{"cpu_time", 1}, {"h2d_bytes", 1}};
  for (const auto& [metric, allowance] : expected) {
    values[metric] = 1;
  }
  std::map<std::string, Allowance> found;
  for (const Check& check : judged(steady(values), steady(values)).checks) {
    found[check.budget.metric] = check.budget.max_increase.value();
  }
  EXPECT_EQ(found, expected);
  EXPECT_EQ(count_limits({}), 13);
}

TEST(Judge, DoesNotPassAFigureThatOnlyOneSideHas) {
  const WorkloadReport report = judged(steady({{"wall_time", 9}, {"kernel_time", 5}}),
                                       steady({{"wall_time", 9}, {"sync_count", 0}}));
  EXPECT_THAT(verdicts_in(report),
              ElementsAre("kernel_time invalid", "wall_time passed", "sync_count no_baseline"));
  EXPECT_EQ(report.outcome, Verdict::invalid);
}

TEST(Judge, LeavesChecksThatOnlyReportOutOfTheOutcome) {
  const WorkloadReport report =
      judged(steady({{"sync_count", 1}}), steady({{"sync_count", 2}}),
             {{.metric = "sync_count", .max = 0, .gate = false}, {.metric = "sync_count"}});
  EXPECT_THAT(verdicts_in(report), ElementsAre("sync_count over_budget", "sync_count passed"));
  EXPECT_EQ(report.outcome, Verdict::passed);
  EXPECT_EQ(gating_checks({.workloads = {report}}), 0);
}

TEST(Judge, NeverTakesTheWholeWorkloadsFigureForAScope) {
  const auto run = steady({{"sync_count", 0}});
  const Budget budget{.metric = "sync_count", .scope = {Scope::Kind::range, "r"}, .max = 0};
  EXPECT_EQ(judged(run, run, {budget}).outcome, Verdict::invalid);
}

TEST(Judge, NeverCallsIdleImprovedWhenWallTimeRose) {
  const auto idle_verdict = [](double wall_time) {
    return verdicts_in(judged(steady({{"gpu_idle_fraction", 0.8}, {"wall_time", 100}}),
                              steady({{"gpu_idle_fraction", 0.2}, {"wall_time", wall_time}})))
        .at(0);
  };
  EXPECT_EQ(idle_verdict(50), "gpu_idle_fraction improved");
  EXPECT_EQ(idle_verdict(101), "gpu_idle_fraction passed");
}

TEST(Judge, DoesNotUseABaselineOfAnotherWindow) {
  auto current = steady({{"wall_time", 1}});
  current.window = "nvtx:step";
  const WorkloadReport report = judged(steady({{"wall_time", 100}}), current);
  EXPECT_EQ(report.outcome, Verdict::no_baseline);
  EXPECT_EQ(report.differences, (std::vector<Difference>{{"window", "all", "nvtx:step"}}));
}

TEST(Judge, ChecksNothingOfARunWithAProblem) {
  auto current = steady({{"wall_time", 1}});
  current.problem = Problem{"it crashed"};
  const WorkloadReport report = judged(steady({{"wall_time", 1}}), current);
  EXPECT_EQ(report.outcome, Verdict::invalid);
  EXPECT_EQ(report.problem, current.problem);
  EXPECT_THAT(verdicts_in(report), ElementsAre());
}

TEST(Changes, AreTheFiguresThatMovedOrAtFirstTheMainOnes) {
  const auto before = steady({{"kernel_count", 5}, {"h2d_bytes", 8}});
  const auto after = steady({{"kernel_count", 5}, {"h2d_bytes", 16}, {"from_the_future", 1}});
  EXPECT_THAT(verdicts_in(describe_changes(&before, after)), ElementsAre("h2d_bytes passed"));
  EXPECT_THAT(verdicts_in(describe_changes(nullptr, after)), ElementsAre("kernel_count passed"));
}

TEST(Differences, AreWhatBothSidesKnowAndDisagreeOn) {
  const Provenance before{.environment = {.driver = "570.1", .cuda = "12.8", .cpu_count = 8},
                          .command = "train 8",
                          .env = {{"GONE", "1"}, {"SAME", "1"}}};
  const Provenance after{.environment = {.driver = "580.2", .cpu = "New", .cpu_count = 4},
                         .command = "train 1",
                         .env = {{"NEW", "2"}, {"SAME", "1"}}};
  EXPECT_EQ(find_differences(before, after),
            (std::vector<Difference>{{"command", "train 8", "train 1"},
                                     {"driver", "570.1", "580.2"},
                                     {"CPU count", "8", "4"},
                                     {"env GONE", "1", ""},
                                     {"env NEW", "", "2"}}));
}

TEST(Judge, DoesNotFailIdleThatFasterKernelsMade) {
  const auto idle_verdict = [](double wall_time, std::optional<double> max) {
    const Budget budget{
        .metric = "gpu_idle_fraction", .max = max, .max_increase = Allowance{0.1, false}};
    return judged(steady({{budget.metric, 0.2}, {"wall_time", 100}}),
                  steady({{budget.metric, 0.7}, {"wall_time", wall_time}}), {budget})
        .outcome;
  };
  EXPECT_EQ(idle_verdict(75, std::nullopt), Verdict::passed);
  EXPECT_EQ(idle_verdict(75, 0.5), Verdict::over_budget);
  EXPECT_EQ(idle_verdict(150, std::nullopt), Verdict::regressed);
}

TEST(Judge, ExcusesIdleWhicheverWayNoiseMovesWallTime) {
  const auto run_of = [](double busy, const std::vector<double>& walls) {
    Measurement run{{.window = "all"}, 5};
    series_in(run, "wall_time").samples = walls;
    for (const double wall : walls) {
      series_in(run, "gpu_idle_fraction").samples.push_back(1 - busy / wall);
    }
    return run;
  };
  const Budget budget{.metric = "gpu_idle_fraction", .max_increase = Allowance{0.1, false}};
  const auto before = run_of(60, {96, 98, 100, 102, 104});
  EXPECT_EQ(judged(before, run_of(30, {95, 97, 99, 101, 103}), {budget}).outcome, Verdict::passed);
  EXPECT_EQ(judged(before, run_of(30, {97, 99, 101, 103, 105}), {budget}).outcome, Verdict::passed);
  EXPECT_EQ(judged(before, run_of(30, {147, 149, 151, 153, 155}), {budget}).outcome,
            Verdict::regressed);
}

TEST(Judge, DoesNotExcuseIdleForALittleLessWork) {
  const auto run_of = [](double idle, const std::vector<double>& walls) {
    auto run = steady({{"gpu_idle_fraction", idle}, {"wall_time", 0}});
    series_in(run, "wall_time").samples = walls;
    return run;
  };
  EXPECT_EQ(judged(run_of(0.1, {80, 100, 120}), run_of(0.3, {102.8, 128.4, 154.1}),
                   {{.metric = "gpu_idle_fraction", .max_increase = Allowance{0.1, false}}})
                .outcome,
            Verdict::regressed);
}

TEST(Judge, GatesWholeGraphsOnBusyTimeUnlessAnotherBudgetDoes) {
  const auto run_of = [](double graphs) {
    return steady(
        {{"gpu_busy_time", 10 + graphs}, {"kernel_time", 10}, {"whole_graph_time", graphs}});
  };
  const auto outcome_beside = [&](const Budget& other) {
    return judged(run_of(100), run_of(200),
                  {{.metric = "kernel_time", .max_increase = Allowance{0.02}}, other})
        .outcome;
  };
  const std::string busy = "gpu_busy_time";
  EXPECT_EQ(outcome_beside({.metric = busy, .max_increase = Allowance{0.02}, .gate = false}),
            Verdict::regressed);
  EXPECT_EQ(outcome_beside({.metric = busy, .max = 1000}), Verdict::regressed);
  EXPECT_EQ(outcome_beside({.metric = busy, .max_increase = Allowance{2}}), Verdict::passed);
}

TEST(Judge, SaysWhyTheBaseOfAPairedRunLacksAFigure) {
  auto base = steady({{"sync_count", 0}});
  series_in(base, "sync_count") = {.missing = "it crashed"};
  const std::vector<Budget> budgets{{.metric = "sync_count", .max_increase = Allowance{0}}};
  const Check check =
      check_budgets(budgets, {&base, steady({{"sync_count", 0}}), Diff::Taken::in_turns}, {}).at(0);
  EXPECT_EQ(check.verdict, Verdict::no_baseline);
  EXPECT_THAT(check.note, testing::StartsWith("the base lacks this figure (it crashed)"));
}

TEST(Judge, ComparesABenchmarksCounterExactlyIfItRepeats) {
  const Scope scope{Scope::Kind::benchmark, "b"};
  auto before = steady({});
  auto after = steady({});
  add_steady(before, scope, {{"allocations", 100}});
  add_steady(after, scope, {{"allocations", 101}});
  EXPECT_EQ(judged(before, after,
                   {{.metric = "allocations", .scope = scope, .max_increase = Allowance{0}}})
                .outcome,
            Verdict::regressed);
}

}  // namespace
}  // namespace perfgate::test
