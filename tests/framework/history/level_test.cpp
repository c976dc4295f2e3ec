#include "framework/history/level.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "framework/gate/judge.hpp"
#include "tests/framework/history/recorded_runs.hpp"
#include "tests/framework/pipeline/noise_model.hpp"
#include "tests/support/measurements.hpp"

namespace perfgate::test {
namespace {

class MainsLevel : public testing::Test, protected RecordedRuns {
 protected:
  history::Level level_for(const Measurement& current) {
    const history::History& history = read();
    return history::LevelFinder(history, history.tracks().begin()->second)
        .find(budgets, current)
        .value();
  }

  /// Of `gemm` and `relu` together, in microseconds.
  double time_for(const Measurement& current) {
    return typical_of(level_for(current).measurement, "kernel_time") / 1000;
  }
};

TEST_F(MainsLevel, PoolsTheRunsSinceTheLastChangeWithoutBadNights) {
  add_times({1400, 1400, 1400, 1400, 900, 900, 1300, 900, 900});
  const history::Level level = level_for(run(900));
  EXPECT_EQ(level.info, (LevelInfo{level.info.history, commits[4].id, commits[8].id, 4, 12}));
  EXPECT_NEAR(typical_of(level.measurement, "kernel_time"), 1e6, 2e3);
  EXPECT_EQ(level.measurement.find({subjects::k_kernel, "gemm"})->samples(k_time).size(), 12);
}

TEST_F(MainsLevel, TakesAGainFromItsFirstRun) {
  add_times({1400, 1400, 1400, 900});
  EXPECT_NEAR(time_for(run(1400)), 1000, 5);
}

TEST_F(MainsLevel, TakesALastSlowRunOnlyIfTheChangeIsAsSlow) {
  add_times({900, 900, 900, 900, 1400});
  EXPECT_NEAR(time_for(run(1400)), 1500, 5);
  EXPECT_NEAR(time_for(run(1300)), 1000, 5);
}

TEST_F(MainsLevel, IsFromThisMachineWhereItCanBe) {
  for (int round = 0; round < 5; ++round) {
    add_times({900}, "fast");
    add_times({920}, "slow");
  }
  EXPECT_NEAR(time_for(run(900, 100, "fast")), 1000, 3);
  EXPECT_NEAR(time_for(run(900, 100, "slow")), 1020, 3);
  const auto drift_to = [&](const char* machine) {
    return find_series(level_for(run(900, 100, machine)).measurement, "kernel_time")->drift.value();
  };
  EXPECT_LT(drift_to("fast"), 0.003);
  EXPECT_NEAR(drift_to("new"), 0.011, 0.002);
}

TEST_F(MainsLevel, IsEachCasesOwn) {
  const auto cases = [&](double first, double second) {
    Measurement measurement = run(900);
    add_steady(measurement, {Scope::Kind::benchmark, "a"}, {{"real_time", first}});
    add_steady(measurement, {Scope::Kind::benchmark, "b"}, {{"real_time", second}});
    return measurement;
  };
  budgets = {{.metric = "real_time",
              .scope = {Scope::Kind::benchmark, "*"},
              .max_increase = Allowance{0.05}}};
  add(cases(100, 100), 4);
  add(cases(50, 100));
  const Measurement level = level_for(cases(50, 100)).measurement;
  EXPECT_THAT(samples_of(level, "real_time", {Scope::Kind::benchmark, "a"}),
              testing::ElementsAre(50, 50, 50));
  EXPECT_EQ(samples_of(level, "real_time", {Scope::Kind::benchmark, "b"}).size(), 15);
}

TEST_F(MainsLevel, LeavesOutRunsOverAnotherWindow) {
  Measurement narrow = run(900);
  narrow.window = "nvtx:step";
  add(run(900), 3);
  add(narrow, 2);
  EXPECT_EQ(level_for(narrow).info.commits, 2);
}

/// Three machines take turns, 3% of nights are bad, and main moves by 4% in one commit of 15.
TEST_F(MainsLevel, StopsFewUnchangedCommitsAndNearlyAllSlowerOnes) {
  constexpr int k_gates = PERFGATE_SANITIZE ? 40 : 200;
  std::mt19937 random(1);
  double level = 1000;
  const auto draw = [&](double factor) {
    const auto machine = static_cast<int>(random() % 3);
    const double time = level * factor * (1 + 0.006 * (machine - 1) + 0.002 * draw_normal(random));
    return run(0.9 * time, 0.1 * time, std::to_string(machine));
  };
  std::map<double, int> stopped;
  for (int commit = -10; commit < k_gates; ++commit) {
    level *= random() % 15 == 0 ? std::pow(1.04, random() % 2 == 0 ? 1 : -1) : 1;
    add(draw(draw_uniform(random) < 0.03 ? 1.05 + draw_uniform(random) : 1));
    if (commit < 0) {
      continue;
    }
    const history::History& history = read();
    history::LevelFinder finder(history, history.tracks().begin()->second);
    for (const double factor : {1.0, 1.05}) {
      const Measurement change = draw(factor);
      const Measurement main = finder.find(budgets, change).value().measurement;
      stopped[factor] +=
          exit_code(judge(budgets, {&main, change}, {}), false) != ExitCode::passed ? 1 : 0;
    }
  }
  fmt::print("of {} gates, {} stop unchanged code and {} a change of 5%\n", k_gates, stopped[1],
             stopped[1.05]);
  EXPECT_LE(stopped[1], k_gates / 100);
  EXPECT_GE(stopped[1.05], k_gates * 95 / 100);
}

}  // namespace
}  // namespace perfgate::test
