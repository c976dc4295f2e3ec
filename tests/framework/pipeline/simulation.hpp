#pragma once

#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "framework/model/check.hpp"
#include "framework/model/report.hpp"
#include "tests/framework/pipeline/noise_model.hpp"

namespace perfgate::test {

/// A suite of one workload with the default numbers of runs, and the world that it is gated in.
struct Scenario {
  std::string metric = "kernel_time";
  /// A check for each.
  std::vector<NoiseModel> series;
  double budget = 0.02;
  /// The true change in one of the series, drawn for each gate.
  double change = 0;

  /// How many rounds are worth a start-up, and how many can be taken with no look between them.
  std::size_t batch = 1;
  std::size_t room = 1;
  bool paired = false;
  /// If not zero, paired sides take turns, which leaves each process this much noise of its own.
  double noise_in_turns = 0;
  /// Whether the baseline's commit can be run.
  bool can_run_base = false;
  /// If set, runs have a yardstick, whose ratio between two machines differs from the program's
  /// with this deviation.
  std::optional<double> yardstick_error;
  /// Its own deviation from run to run.
  double yardstick_noise = 0.05;
  /// If not zero, a stored baseline is from another machine, with this deviation between the two.
  double between_machines = 0;
  /// The deviation of each series from one measurement to the next; as much again for each 1% of
  /// noise.
  double drift = 0;
  /// The deviation of the step by which all times wander from one run to the next.
  double wander = 0;
  /// Whether the program is bound by its launches, on a host with neighbours that come and go.
  bool has_neighbours = false;
  /// Whether its runs then tell the pace of those launches.
  bool shows_pace = true;
  /// The chance that a run is an outlier, which is 5% to 100% slower throughout.
  double outliers = 0.05;
  /// The chance that a run is in a second mode, and how much slower that is.
  double second_mode = 0;
  double mode_gap = 0;
  /// Whether the series are benchmarks under one budget, and not ranges with one each.
  bool are_cases = false;
};

struct Tally {
  int gates = 0;
  int runs = 0;
  std::map<ExitCode, int> exits;

  double share(ExitCode code) const;
  /// The share of gates that did not exit with 0. For unchanged code, each is a false alarm.
  double blocked() const { return 1 - share(ExitCode::passed); }
  double mean_runs() const { return static_cast<double>(runs) / gates; }
};
std::ostream& operator<<(std::ostream& out, const Tally& tally);

/// Gates `scenario` that often, each time with a new baseline, through the loop that every gate
/// uses. The seed is fixed.
Tally simulate(const Scenario& scenario, int gates);

}  // namespace perfgate::test
