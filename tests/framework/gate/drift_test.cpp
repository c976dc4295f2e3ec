#include "framework/compare/drift.hpp"

#include <gmock/gmock.h>

#include "framework/gate/judge.hpp"
#include "tests/framework/gate/gating.hpp"

namespace perfgate::test {
namespace {

using Values = std::map<std::string, double>;

WorkloadReport across(const std::string& machine, const Values& before, const Values& after,
                      const Budget& budget) {
  auto baseline = steady(before);
  auto current = steady(after);
  baseline.environment.machine = "a";
  current.environment.machine = machine;
  return judge({{budget}}, {&baseline, current}, {.limits = 100, .looks = 13});
}

const Budget k_wall{.metric = "wall_time", .max_increase = Allowance{0.1}};

TEST(AnotherMachine, MakesASlowerHostInconclusiveAndPointsToPairedRuns) {
  EXPECT_EQ(across("a", {{"wall_time", 100}}, {{"wall_time", 125}}, k_wall).outcome,
            Verdict::regressed);
  const WorkloadReport report = across("b", {{"wall_time", 100}}, {{"wall_time", 125}}, k_wall);
  EXPECT_EQ(report.outcome, Verdict::inconclusive);
  EXPECT_THAT(report.checks[0].note, testing::ContainsRegex("another machine.*--against"));
  EXPECT_FALSE(report.checks[0].wants_runs);
}

TEST(AnotherMachine, IsNoCauseForPraiseAndIsNamedBesideAPass) {
  const WorkloadReport report = across("b", {{"wall_time", 125}}, {{"wall_time", 100}}, k_wall);
  EXPECT_EQ(report.outcome, Verdict::passed);
  EXPECT_THAT(report.notes, testing::Contains(testing::HasSubstr("another machine")));
}

/// A wall time of 100 became `time`, and the yardstick's of 100 became `yardstick`.
Check by_yardstick_of(double yardstick, double time, double idle = 0.5, double noise = 0) {
  const auto side = [&](double own_yardstick, double own_time, const char* machine) {
    Measurement measurement =
        with(steady({{"wall_time", own_time}, {"gpu_idle_fraction", idle}}),
             {{{subjects::k_yardstick, "y"},
               {{k_time, {{own_yardstick - noise, own_yardstick, own_yardstick + noise}}}}}});
    measurement.environment.machine = machine;
    return measurement;
  };
  const Measurement baseline = side(100, 100, "a");
  return judge({{k_wall}}, {&baseline, side(yardstick, time, "b")}, {}).checks.at(0);
}

TEST(AnotherMachine, ThatIsSlowerAtAFixedTaskExcusesAsMuchAndNoMore) {
  EXPECT_FALSE(by_yardstick_of(120, 125).undecided);
  EXPECT_TRUE(by_yardstick_of(120, 140).undecided);
  EXPECT_TRUE(by_yardstick_of(100, 113).undecided);
  EXPECT_TRUE(by_yardstick_of(120, 125, /*idle=*/0.01).undecided);
  EXPECT_TRUE(by_yardstick_of(120, 125, 0.5, /*noise=*/30).undecided);
}

TEST(AnotherMachine, ThatIsFasterAtAFixedTaskHidesNoSlowdown) {
  EXPECT_TRUE(by_yardstick_of(80, 100).undecided);
  EXPECT_EQ(by_yardstick_of(80, 82).verdict, Verdict::passed);
  EXPECT_FALSE(by_yardstick_of(80, 100, 0.5, /*noise=*/30).undecided);
}

TEST(TooFewRuns, ForLackOfTimeAreNoPassUnlessTheyProveIt) {
  const auto one_run = [](double time) {
    Measurement side{{.window = "all"}, 1};
    series_in(side, "wall_time").samples = {time};
    return side;
  };
  const Measurement base = one_run(100);
  Measurement head = one_run(101);
  EXPECT_FALSE(judge({{k_wall}}, {&base, head}, {}).checks.at(0).undecided);
  head.cut_short_of = 3;
  EXPECT_EQ(judge({{k_wall}}, {&base, head}, {}).checks.at(0).undecided, Undecided::unmeasured);
}

TEST(Pairs, AreJudgedByTheirDifferencesOnlyIfTheyTookTurns) {
  Measurement base = steady({});
  Measurement head = base;
  series_in(base, "wall_time").samples = {100, 130, 90, 160, 110, 85};
  series_in(head, "wall_time").samples = {103.1, 133.8, 92.8, 164.7, 113.2, 87.6};
  const auto outcome = [&] {
    return judge({{{.metric = "wall_time", .max_increase = Allowance{0.01}}}},
                 {&base, head, Diff::Taken::in_turns}, {})
        .outcome;
  };
  EXPECT_EQ(outcome(), Verdict::inconclusive);
  head.turns = {{RunKind::traced, 6}};
  EXPECT_EQ(outcome(), Verdict::regressed);
}

TEST(Pairs, WithADoubtfulOutlierNeitherFailOnItsAbsenceNorPassOnItsPresence) {
  const auto gate = [](const std::vector<double>& before, const std::vector<double>& after) {
    Measurement base = steady({});
    Measurement head = base;
    head.turns = {{RunKind::traced, 3}};
    series_in(base, "wall_time").samples = before;
    series_in(head, "wall_time").samples = after;
    return judge({{k_wall}}, {&base, head, Diff::Taken::in_turns}, {});
  };
  const std::vector<double> slower{595, 613, 577, 603, 587};
  const WorkloadReport doubtful = gate({509, 510, 735, 509, 509}, slower);
  EXPECT_EQ(exit_of(doubtful), 4);
  EXPECT_EQ(doubtful.checks.at(0).deciding_runs, 6);
  EXPECT_EQ(exit_of(gate({509, 510, 2000, 509, 509}, slower)), 1);
  EXPECT_EQ(exit_of(gate(slower, {600, 600, 1000, 590, 600})), 0);
}

TEST(AnotherMachine, DoesNotExcuseAStallThatTriplesTheStep) {
  EXPECT_EQ(across("b", {{"wall_time", 100}}, {{"wall_time", 300}}, k_wall).outcome,
            Verdict::regressed);
  const Budget idle{.metric = "gpu_idle_fraction", .max_increase = Allowance{0.1, false}};
  for (const double busy : {1.0, 0.6, 0.2}) {
    const auto slowed = [&](double factor) {
      return across("b", {{idle.metric, 1 - busy}}, {{idle.metric, 1 - busy / factor}}, idle)
          .outcome;
    };
    EXPECT_EQ(slowed(3), Verdict::regressed) << busy;
    EXPECT_NE(slowed(1.4), Verdict::regressed) << busy;
  }
}

TEST(AnotherMachine, ExcusesNeitherKernelsNorCounts) {
  for (const std::string metric : {"kernel_time", "gpu_busy_time", "kernel_count"}) {
    const Budget budget{.metric = metric, .max_increase = Allowance{0.01}};
    const WorkloadReport report = across("b", {{metric, 100}}, {{metric, 102}}, budget);
    EXPECT_EQ(report.outcome, Verdict::regressed) << metric;
    EXPECT_THAT(report.notes, testing::IsEmpty());
  }
}

TEST(AnotherMachine, ExcusesBusyTimeAsFarAsItIsCopies) {
  const Budget budget{.metric = "gpu_busy_time", .max_increase = Allowance{0.03}};
  EXPECT_EQ(across("b", {{budget.metric, 46}, {"memcpy_time", 20}}, {{budget.metric, 55}}, budget)
                .outcome,
            Verdict::inconclusive);
}

TEST(Separation, IsAnotherMachineOnlyOnEvidence) {
  const auto between = [](const Environment& before, const Environment& after) {
    const Measurement baseline{{.environment = before}};
    return Diff(&baseline, {{.environment = after}}).separation;
  };
  EXPECT_EQ(between({.machine = "a"}, {}), Separation::same_machine);
  EXPECT_EQ(between({.cpu = "Old"}, {.cpu = "New"}), Separation::other_machine);
  EXPECT_EQ(between({.cpu_count = 8, .machine = "a"}, {.cpu_count = 4, .machine = "a"}),
            Separation::other_machine);
}

}  // namespace
}  // namespace perfgate::test
