#include "tests/framework/pipeline/simulation.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <iostream>

namespace perfgate::test {
namespace {

/// Sanitizers make each several times slower.
constexpr int k_gates = PERFGATE_SANITIZE ? 500 : 2000;

/// Prints each figure as well: they are the table in docs/measurements.md.
Tally simulated(std::string_view name, const Scenario& scenario, int gates = k_gates) {
  Tally tally = simulate(scenario, gates);
  std::cout << fmt::format("{:52}", name) << tally << "\n";
  return tally;
}

double failures(std::string_view name, const Scenario& scenario) {
  return simulated(name, scenario).share(ExitCode::regressed);
}

double blocked(std::string_view name, const Scenario& scenario) {
  return simulated(name, scenario).blocked();
}

/// Four kernels with the noise of each measured workload.
Scenario twenty_kernels(double change) {
  const std::vector<NoiseModel> measured = NoiseModel::measured("kernel_ns");
  Scenario scenario{.change = change, .drift = 0.001, .wander = 0.0005};
  while (scenario.series.size() < 20) {
    scenario.series.push_back(measured[scenario.series.size() % measured.size()]);
  }
  return scenario;
}

Scenario host_time(double change) {
  return {.metric = "wall_time",
          .series = {NoiseModel(0.05)},
          .budget = 0.10,
          .change = change,
          .drift = 0.003,
          .wander = 0.01};
}

TEST(Simulation, AThousandCasesShareOneChanceOfAFalseAlarm) {
  constexpr int gates = PERFGATE_SANITIZE ? 1 : 10;
  Scenario cases{.series = std::vector(1000, NoiseModel(0.01)), .budget = 0.05, .are_cases = true};
  EXPECT_EQ(simulate(cases, gates).blocked(), 0);
  cases.change = 0.2;
  EXPECT_EQ(simulate(cases, gates).share(ExitCode::regressed), 1);
  // Now only the evidence that a failure needs stands between noise and an alarm.
  cases.change = cases.budget = 0;
  EXPECT_EQ(simulate(cases, gates).share(ExitCode::regressed), 0);
}

TEST(Simulation, UnchangedKernelsPassInFewRuns) {
  const Tally tally = simulated("20 kernels at 2%, unchanged", twenty_kernels(0));
  EXPECT_LE(tally.blocked(), 0.01);
  EXPECT_LE(tally.mean_runs(), 6);
}

TEST(Simulation, OneKernelOfTwentyThatIsFourPercentSlowerIsCaught) {
  EXPECT_GE(failures("20 kernels at 2%, one +4%", twenty_kernels(0.04)), 0.95);
}

TEST(Simulation, PairedHostTimesAreBothSafeAndSharp) {
  Scenario scenario = host_time(0);
  scenario.paired = true;
  EXPECT_LE(blocked("host time at 10%, paired, unchanged", scenario), 0.01);
  scenario.change = 0.2;
  EXPECT_GE(failures("host time at 10%, paired, +20%", scenario), 0.90);
}

/// The most that was measured between processes which took turns: see docs/measurements.md.
constexpr double k_noise_in_turns = 0.02;

TEST(Simulation, TurnsTellAFewPercentOfHostTime) {
  Scenario scenario = host_time(0);
  scenario.paired = true;
  scenario.noise_in_turns = k_noise_in_turns;
  EXPECT_LE(blocked("host time at 10%, in turns, unchanged", scenario), 0.01);
  scenario.budget = 0.03;
  EXPECT_LE(blocked("host time at 3%, in turns, unchanged", scenario), 0.01);
  scenario.change = 0.07;
  EXPECT_GE(failures("host time at 3%, in turns, +7%", scenario), 0.90);
}

/// Within a pair that makes 2.1%, amid what was measured on the hosts of GPUs.
Scenario tight_turns(std::size_t batch) {
  Scenario scenario = host_time(0);
  scenario.paired = true;
  scenario.noise_in_turns = 0.015;
  scenario.outliers = 0;
  scenario.batch = batch;
  scenario.room = 2 * batch;
  return scenario;
}

TEST(Simulation, BatchesOfPairsTellThreePercentOfHostTime) {
  Scenario scenario = tight_turns(4);
  scenario.budget = 0.01;
  EXPECT_LE(blocked("host time at 1%, in batches of turns, unchanged", scenario), 0.06);
  scenario.change = 0.03;
  EXPECT_GE(failures("host time at 1%, in batches of turns, +3%", scenario), 0.90);
}

// Under a budget of zero, only the evidence that a failure needs stands between noise and an alarm.
TEST(Simulation, NoSizeOfBatchRaisesTheRateOfFalseAlarms) {
  for (const std::size_t batch : {1, 4, 12}) {
    Scenario stored{.series = {NoiseModel(0.01)}, .batch = batch, .room = batch};
    Scenario pairs = tight_turns(batch);
    stored.budget = pairs.budget = 0;
    EXPECT_LE(failures(fmt::format("kernel at 0%, batches of {}", batch), stored), 0.01);
    // That rate is 0.8%, which a few hundred gates cannot tell from 1%.
    const Tally tally =
        simulated(fmt::format("host time at 0%, batches of {} in turns", batch), pairs, 2000);
    EXPECT_LE(tally.share(ExitCode::regressed), 0.01);
  }
}

TEST(Simulation, TheBaselinesCommitSettlesAHostTimeFromAnotherMachine) {
  Scenario scenario = host_time(0);
  scenario.between_machines = 0.17;
  scenario.can_run_base = true;
  for (const double noise : {k_noise_in_turns, 0.0}) {
    scenario.noise_in_turns = noise;
    const std::string name =
        fmt::format("host time at 10%, settled {}, ", noise > 0 ? "in turns" : "by whole runs");
    scenario.change = 0;
    EXPECT_LE(blocked(name + "unchanged", scenario), 0.01);
    scenario.change = 0.25;
    EXPECT_GE(blocked(name + "+25%", scenario), 0.95);
  }
}

TEST(Simulation, WithoutThatCommitAYardstickTellsTheMachineFromTheChange) {
  Scenario scenario = host_time(0);
  scenario.between_machines = 0.17;
  scenario.yardstick_error = 0.05;
  EXPECT_LE(blocked("host time at 10%, by a yardstick, unchanged", scenario), 0.05);
  scenario.change = 0.25;
  EXPECT_GE(blocked("host time at 10%, by a yardstick, +25%", scenario), 0.75);
}

TEST(Simulation, ANoisyYardstickSaysLittle) {
  Scenario scenario = host_time(0);
  scenario.between_machines = 0.17;
  scenario.yardstick_error = 0.05;
  // As on the noisiest host that it has been run on.
  scenario.yardstick_noise = 0.3;
  EXPECT_LE(blocked("host time at 10%, by a noisy yardstick, unchanged", scenario), 0.28);
  scenario.change = 0.25;
  EXPECT_GE(blocked("host time at 10%, by a noisy yardstick, +25%", scenario), 0.65);
}

TEST(Simulation, ThePaceOfLaunchesTellsNeighboursFromTheChange) {
  Scenario scenario = host_time(0);
  scenario.series = {NoiseModel(0.025)};
  scenario.has_neighbours = true;
  EXPECT_LE(blocked("host time at 10%, neighbours, unchanged", scenario), 0.015);
  scenario.change = 0.2;
  EXPECT_GE(blocked("host time at 10%, neighbours, +20%", scenario), 0.93);
}

TEST(Simulation, WithoutThatPaceNeighboursMakeAndHideChanges) {
  Scenario scenario = host_time(0);
  scenario.series = {NoiseModel(0.025)};
  scenario.has_neighbours = true;
  scenario.shows_pace = false;
  EXPECT_LE(blocked("host time at 10%, neighbours, no pace, unchanged", scenario), 0.35);
  scenario.change = 0.2;
  EXPECT_GE(blocked("host time at 10%, neighbours, no pace, +20%", scenario), 0.55);
}

TEST(Simulation, TheBaselinesCommitSettlesWhatNeighboursMayHaveDone) {
  Scenario scenario = host_time(0);
  scenario.series = {NoiseModel(0.025)};
  scenario.has_neighbours = true;
  scenario.shows_pace = false;
  scenario.can_run_base = true;
  // As measured on such a host.
  scenario.noise_in_turns = 0.03;
  EXPECT_LE(blocked("host time at 10%, neighbours, settled, unchanged", scenario), 0.04);
  scenario.change = 0.2;
  EXPECT_GE(blocked("host time at 10%, neighbours, settled, +20%", scenario), 0.85);
}

TEST(Simulation, AStoredHostTimeAllowsForItsMachineButCatchesAStall) {
  Scenario scenario = host_time(0);
  EXPECT_LE(blocked("host time at 10%, same machine, unchanged", scenario), 0.01);
  scenario.change = 0.2;
  EXPECT_GE(blocked("host time at 10%, same machine, +20%", scenario), 0.90);
  scenario.change = 0;
  // Whether 12% is between two machines or between each and the mean.
  for (const double spread : {0.12, 0.17}) {
    scenario.between_machines = spread;
    EXPECT_LE(
        failures(fmt::format("host time at 10%, machines {:g}% apart, unchanged", 100 * spread),
                 scenario),
        0.01);
  }
  scenario.between_machines = 0.12;
  scenario.change = 2;
  EXPECT_GE(failures("host time at 10%, machines 12% apart, tripled", scenario), 0.99);
}

TEST(Simulation, MeasuredHostTimesRaiseNoFalseAlarms) {
  // Their own spread between machines is in the models.
  const Scenario scenario{.metric = "wall_time",
                          .series = NoiseModel::measured("window_ns"),
                          .budget = 0.10,
                          .between_machines = 1e-9,
                          .wander = 0.01};
  EXPECT_LE(failures("5 measured host times at 10%, other machines", scenario), 0.01);
}

TEST(Simulation, ABudgetTighterThanTheNoiseIsUndecided) {
  Scenario kernels = twenty_kernels(0);
  kernels.budget = 0.001;
  Scenario host = host_time(0);
  host.budget = 0.005;
  host.paired = true;
  // Each of these gates takes all its runs, and advises on twenty checks after each.
  const int gates = PERFGATE_SANITIZE ? k_gates / 5 : k_gates;
  for (const Tally& tally : {simulated("20 kernels at 0.1%, unchanged", kernels, gates),
                             simulated("host time at 0.5%, paired, unchanged", host)}) {
    EXPECT_LE(tally.share(ExitCode::regressed), 0.01);
    EXPECT_GE(tally.share(ExitCode::unchecked), 0.25);
  }
}

TEST(Simulation, TwoModesDoNotFailAPairedGate) {
  EXPECT_LE(blocked("kernel at 2%, paired, half of runs 50% slower, unchanged",
                    {.series = {NoiseModel(0.003)},
                     .paired = true,
                     .outliers = 0,
                     .second_mode = 0.5,
                     .mode_gap = 0.5}),
            0.01);
}

TEST(Simulation, TwoModesNeitherFailAGoodChangeNorHideABadOne) {
  for (const double share : {0.1, 0.3, 0.5}) {
    Scenario scenario{.series = {NoiseModel(0.003)}, .second_mode = share, .mode_gap = 0.10};
    const std::string name = fmt::format("kernel at 2%, {:g}% of runs 10% slower, ", 100 * share);
    EXPECT_LE(blocked(name + "unchanged", scenario), 0.01);
    scenario.change = 0.05;
    EXPECT_GE(blocked(name + "+5%", scenario), 0.95);
    scenario.change = 0.2;
    EXPECT_GE(failures(name + "+20%", scenario), 0.90);
  }
}

}  // namespace
}  // namespace perfgate::test
