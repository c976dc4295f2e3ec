#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "framework/pipeline/bisect/search.hpp"
#include "tests/framework/pipeline/noise_model.hpp"

namespace perfgate::test {
namespace {

using testing::ElementsAre;

constexpr std::size_t k_commits = 64;

/// Commits whose paired runs are made up, and judged as any are.
struct SimulatedLine {
  NoiseModel noise{0.003};
  /// By how much each commit is slower than its parent.
  std::map<std::size_t, double> steps;
  std::set<std::size_t> broken;
  std::vector<double> weights = std::vector<double>(k_commits + 1, 1);
  std::mt19937 random{1};
  int rounds = 0;

  /// One run in 20 is from 5% to 100% slower.
  Sample run_at(std::size_t commit) {
    double log = noise.draw(random);
    if (draw_uniform(random) < 0.05) {
      log += std::log(1.05) * std::pow(std::log(2) / std::log(1.05), draw_uniform(random));
    }
    for (const auto& [first, step] : steps) {
      log += commit >= first ? std::log1p(step) : 0;
    }
    Sample sample;
    sample.add(subject_of(Scope{}), "kernel_time", 1e8 * std::exp(log));
    return sample;
  }

  Gated compare(const Workload& workload, stats::CommitPair pair, Stop stop) {
    if (broken.contains(pair.head) || broken.contains(pair.base)) {
      Gated failed{.report = {.problem = Problem{"it does not build"}}};
      failed.measurement.problem =
          broken.contains(pair.head) ? failed.report.problem : std::nullopt;
      return failed;
    }
    Measurement base;
    Measurement head;
    WorkloadReport report;
    const auto wants_runs = [&] { return std::ranges::any_of(report.checks, &Check::wants_runs); };
    const int least = stop == Stop::at_max ? workload.runs.max : workload.runs.min;
    while (head.runs < least || (head.runs < workload.runs.max && wants_runs())) {
      base.add(run_at(pair.base));
      head.add(run_at(pair.head));
      ++rounds;
      if (head.runs >= least) {
        report = judge(workload.budgets, {&base, head, Diff::Taken::in_turns},
                       {.looks = count_looks(workload.runs, stop)});
      }
    }
    return {head, report};
  }

  BisectResult bisect() {
    const Workload workload{
        .budgets = {{.metric = "kernel_time", .max_increase = Allowance{0.02}}}};
    BisectResult result{std::vector<Commit>(k_commits + 1)};
    search_commits({&workload, 1},
                   {[&](const Workload& one, stats::CommitPair pair, Stop stop) {
                      return compare(one, pair, stop);
                    },
                    [&](const BisectTarget&) { return weights; }, [](const BisectProgress&) {}},
                   result);
    return result;
  }
};

/// `world` sets up a line whose slower commit is given.
void expect_right_commit(const char* title,
                         const std::function<void(SimulatedLine&, std::size_t, int)>& world) {
  const int cases = PERFGATE_SANITIZE ? 100 : 1000;
  SimulatedLine line{.random = std::mt19937(2000)};
  int right = 0;
  int wrong = 0;
  std::size_t trials = 0;
  for (int i = 0; i < cases; ++i) {
    const std::size_t culprit = 1 + line.random() % k_commits;
    world(line, culprit, i);
    const BisectResult result = line.bisect();
    right += result.culprit() == culprit ? 1 : 0;
    wrong += result.culprit() && result.culprit() != culprit ? 1 : 0;
    trials += result.progress.trials.size();
  }
  fmt::print("{}: {} right and {} wrong of {}, in {:.1f} trials and {:.0f} rounds\n", title, right,
             wrong, cases, static_cast<double>(trials) / cases,
             static_cast<double>(line.rounds) / cases);
  EXPECT_GE(right, cases * 95 / 100);
  EXPECT_LE(wrong, cases / 100);
}

TEST(Bisection, NamesAStepOfThreeTimesTheMeasuredNoiseOfKernels) {
  const std::vector<NoiseModel> models = NoiseModel::measured("kernel_ns");
  expect_right_commit("kernel time", [&](SimulatedLine& line, std::size_t culprit, int i) {
    line.noise = models[i % models.size()];
    line.steps = {{culprit, std::expm1(3 * line.noise.deviation())}};
  });
}

TEST(Bisection, NamesAStepOfThreeTimesTheMeasuredNoiseOfHosts) {
  const std::vector<NoiseModel> models = NoiseModel::measured("window_ns");
  expect_right_commit("wall time", [&](SimulatedLine& line, std::size_t culprit, int i) {
    line.noise = models[i % models.size()];
    line.steps = {{culprit, std::expm1(3 * line.noise.deviation())}};
  });
}

TEST(Bisection, NamesAStepOfFivePercentInThriceTheMeasuredNoiseOfKernels) {
  const std::vector<NoiseModel> models = NoiseModel::measured("kernel_ns");
  expect_right_commit("tripled noise", [&](SimulatedLine& line, std::size_t culprit, int i) {
    line.noise = NoiseModel(3 * models[i % models.size()].deviation());
    line.steps = {{culprit, 0.05}};
  });
}

TEST(Bisection, NamesNoCommitBetweenEndsThatDoNotDiffer) {
  SimulatedLine line;
  int same = 0;
  for (int i = 0; i < 100; ++i) {
    const BisectResult result = line.bisect();
    EXPECT_EQ(result.culprit(), std::nullopt);
    same += exit_code(result) == ExitCode::passed ? 1 : 0;
  }
  EXPECT_GE(same, 97);
}

TEST(Bisection, GoesAroundBrokenCommitsAndLeavesThoseThatHideTheStep) {
  EXPECT_EQ((SimulatedLine{.steps = {{40, 0.1}}, .broken = {31, 32, 33, 48}}.bisect().culprit()),
            40);
  const BisectResult hidden = SimulatedLine{.steps = {{40, 0.1}}, .broken = {39, 40}}.bisect();
  EXPECT_EQ(exit_code(hidden), ExitCode::unchecked);
  EXPECT_THAT(hidden.candidates, ElementsAre(39, 40, 41));
  EXPECT_THROW((SimulatedLine{.steps = {{40, 0.1}}, .broken = {0}}.bisect()), InvalidRun);
}

TEST(Bisection, NamesOneOfTwoStepsWithItsShare) {
  const BisectResult result = SimulatedLine{.steps = {{10, 0.1}, {50, 0.1}}}.bisect();
  EXPECT_THAT(result.culprit().value(), testing::AnyOf(10, 50));
  EXPECT_NEAR(*result.share, 0.5, 0.06);
}

TEST(Bisection, SoonGivesUpOnCreepAndClearsNoCommit) {
  SimulatedLine line;
  for (std::size_t commit = 20; commit < 40; ++commit) {
    line.steps[commit] = 0.01;
  }
  const BisectResult result = line.bisect();
  EXPECT_EQ(result.candidates.size(), k_commits);
  EXPECT_LT(result.progress.trials.size(), 15);
}

TEST(Bisection, OnlyConfirmsWhatTheHistoryKnowsButIsNotMisledByIt) {
  SimulatedLine line{.steps = {{40, 0.1}}};
  line.weights[40] = 600;
  EXPECT_EQ(line.bisect().progress.trials.size(), 2);
  line.steps = {{7, 0.1}};
  EXPECT_EQ(line.bisect().culprit(), 7);
}

}  // namespace
}  // namespace perfgate::test
