#include "framework/compare/per_step.hpp"

#include <gmock/gmock.h>

#include "framework/sampling/sample_window.hpp"
#include "framework/trace/validity.hpp"
#include "tests/framework/gate/gating.hpp"
#include "tests/support/loops.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;

/// A run for each of `turns`, with so many of `step`.
Measurement runs_of(const std::string& step, const std::vector<int>& turns,
                    const char* spelling = "steps") {
  const Window window = parse_window(spelling);
  Measurement measurement{{.window = spelling}};
  for (const int count : turns) {
    const Trace trace = run_of(repeated(step, count)).build();
    add_window(measurement, valid_window(trace, window), {}, window);
  }
  return measurement;
}

WorkloadReport gate(const Measurement& before, const Measurement& after) {
  const Budget exact{.metric = "kernel_count", .max_increase = Allowance{0}};
  const Budget time{.metric = "kernel_time", .max_increase = Allowance{0.03}};
  return judge(std::array{exact, time}, {&before, after}, {.limits = 2});
}

const std::vector<int> k_short{22, 22, 22};
const std::vector<int> k_long{62, 62, 62};

TEST(PerStep, ALongerOrShorterLoopIsNoChange) {
  const WorkloadReport longer = gate(runs_of("abc", k_short), runs_of("abc", k_long));
  EXPECT_EQ(exit_of(longer), 0);
  EXPECT_EQ(longer.checks.at(0).baseline, 180);
  EXPECT_THAT(longer.kernels->changes, testing::IsEmpty());
  EXPECT_EQ(longer.window->steps, 60);
  EXPECT_EQ(longer.window->baseline_steps, 20);
  EXPECT_EQ(gate(runs_of("abc", k_long), runs_of("abc", k_short)).outcome, Verdict::passed);
}

TEST(PerStep, AShorterLoopHidesNoSlowerStep) {
  EXPECT_EQ(exit_of(gate(runs_of("abc", k_long), runs_of("aBc", k_short))), 1);
}

TEST(PerStep, RunsOfOneSideMayDifferToo) {
  const WorkloadReport report = gate(runs_of("abc", {22, 25, 31}), runs_of("abc", {40, 22, 23}));
  EXPECT_EQ(report.outcome, Verdict::passed);
  EXPECT_THAT(report.checks.at(0).current_samples, testing::Each(63));
}

TEST(PerStep, MoreAndLighterStepsThatCostMoreInAllAreUndecided) {
  const WorkloadReport report = gate(runs_of("ABC", k_short), runs_of("abc", k_long));
  EXPECT_EQ(exit_of(report), 4);
  EXPECT_THAT(report.checks.at(1).note, testing::HasSubstr("60 steps take the place of 20"));
}

TEST(PerStep, OneKernelThatIsLaunchedMoreOftenIsUndecided) {
  EXPECT_EQ(exit_of(gate(runs_of("k", k_short), runs_of("k", k_long))), 4);
}

TEST(PerStep, OtherWindowsAndOtherLoopsCompareWhole) {
  EXPECT_EQ(exit_of(gate(runs_of("abc", k_short, "all"), runs_of("abc", k_long, "all"))), 1);
  const WorkloadReport report =
      gate(runs_of("{outer|abcabcabc}", k_short), runs_of("{inner|abc}", k_long));
  EXPECT_EQ(report.window->baseline_steps, std::nullopt);
  EXPECT_EQ(report.differences.at(0).what, "steps from");
}

TEST(PerStep, TheStepTimesOfOtherLoopsDoNotCompare) {
  const Measurement before = runs_of("{outer|abcabcabc}", k_short, "all");
  const Measurement after = runs_of("{inner|abc}", k_long, "all");
  const Budget budget{.metric = "step_time", .max_increase = Allowance{0.1}};
  EXPECT_EQ(judge(std::array{budget}, {&before, after}, {}).outcome, Verdict::no_baseline);
  for (const Check& check : judge({}, {&before, after}, {}).checks) {
    EXPECT_NE(check.budget.metric, "step_time");
  }
}

TEST(PerStep, WorkThatIsDoneTwiceBetweenSyncsIsNotTwiceTheSteps) {
  const auto run = [](const std::string& pass) {
    return runs_of("{layer|" + pass + "}{layer|" + pass + "}.", k_short);
  };
  const Measurement deeper = runs_of(repeated("{layer|abc}", 3) + ".", k_short);
  EXPECT_EQ(exit_of(gate(run("abc"), deeper)), 1);
  EXPECT_EQ(exit_of(gate(runs_of("abcdef.", k_short), runs_of("abcdefabcdef.", k_short))), 1);
}

TEST(PerStep, ALoopThatIsOnlyCutInAnotherWayIsNoSlower) {
  const Measurement often = runs_of(repeated("abc", 10) + "r.", {80, 80, 80});
  const Measurement seldom = runs_of(repeated("abc", 20) + "r.", {40, 40, 40});
  EXPECT_EQ(exit_of(gate(often, seldom)), 0);
}

/// Three runs of a GAN, in which each update of the critic or the generator takes 10 ms.
Measurement gan(int iterations, int critic_updates) {
  TraceBuilder builder;
  Nanos now{};
  for (int update = 0; update < iterations * (critic_updates + 1); ++update, now += 10ms) {
    const bool is_critic = update % (critic_updates + 1) < critic_updates;
    builder.launch("k", now, now, now + 8ms).range("Optimizer.step", now + 8ms, now + 9ms);
    builder.own_mark(is_critic ? "Optimizer 1" : "Optimizer 2", now + 8ms);
  }
  const Trace trace = builder.build();
  const Window window = parse_window("steps");
  Measurement measurement{{.window = "steps"}};
  for (int run = 0; run < 3; ++run) {
    add_window(measurement, valid_window(trace, window), {}, window);
  }
  return measurement;
}

TEST(PerStep, MoreUpdatesOfOneOptimizerForEachOfAnotherAreNoLongerLoop) {
  EXPECT_EQ(exit_of(gate(gan(30, 5), gan(30, 8))), 1);
  EXPECT_EQ(exit_of(gate(gan(30, 5), gan(30, 4))), 0);
  EXPECT_TRUE(compare_per_step(gan(30, 5), gan(60, 5)));
}

}  // namespace
}  // namespace perfgate::test
