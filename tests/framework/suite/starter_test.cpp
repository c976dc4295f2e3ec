#include "framework/suite/starter.hpp"

#include <gtest/gtest.h>

#include "framework/suite/load.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;

Workload starter_for(TraceBuilder trace) {
  trace.usage({.lifetime = {0s, 2min}});
  return parse_suite(starter_suite({"python3", "-u", "src/train.py"}, ".", trace.build()), "s.toml",
                     {})
      .workloads.at(0);
}

TEST(StarterSuite, FitsItsNameSourceAndTimeoutToTheRun) {
  const Workload workload = starter_for(TraceBuilder().kernel("k", 0s, 1s));
  EXPECT_EQ(workload.name, "train");
  EXPECT_EQ(workload.source, Source::probe);
  EXPECT_GE(workload.timeout, 10min);
  EXPECT_EQ(workload.budgets.at(0).max_increase, Allowance{0.03});
}

TEST(StarterSuite, GivesATinyTimeALimitThatIsNotRelative) {
  EXPECT_EQ(starter_for(TraceBuilder().kernel("k", 0us, 2us)).budgets.at(0).max_increase,
            (Allowance{20'000, false}));
}

TEST(StarterSuite, TakesAsItsWindowWhatHoldsTheWork) {
  TraceBuilder trace;
  trace.range("load data", 0s, 50s).launch("upload", 1s, 1s, 2s).launch("k", 61s, 61s, 70s);
  EXPECT_EQ(to_string(starter_for(trace).window), "all");
  EXPECT_EQ(to_string(starter_for(trace.range("padded ", 60s, 71s)).window), "all");
  EXPECT_EQ(to_string(starter_for(trace.range("train", 60s, 71s)).window), "nvtx:train");
  trace.call("cuProfilerStart", 59s, 59s).call("cuProfilerStop", 72s, 72s);
  EXPECT_EQ(to_string(starter_for(trace).window), "profiler");
}

TEST(StarterSuite, TakesStepsIfThereAreEnoughAndNeverARangeOfTheHook) {
  TraceBuilder trace;
  const auto add_step = [&](int i) {
    trace.range("Optimizer.step", i * 2s, i * 2s + 1s).launch("k", i * 2s, i * 2s, i * 2s + 1s);
  };
  for (int i = 0; i < 7; ++i) {
    add_step(i);
  }
  EXPECT_EQ(to_string(starter_for(trace).window), "all");
  add_step(7);
  EXPECT_EQ(to_string(starter_for(trace).window), "steps");
}

}  // namespace
}  // namespace perfgate::test
