#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "framework/model/run_summary.hpp"

namespace perfgate::history {

struct TrackedRun : RunCircumstances {
  /// Places in the history's line of commits and in its list of records, and among the workloads of
  /// that record.
  std::size_t commit = 0;
  std::size_t record = 0;
  std::size_t place = 0;
  /// Equal for runs from one machine, and counted from zero.
  int machine_number = 0;
};

struct TrackedFigure {
  /// As the latest run that checked it had it.
  Budget budget;
  bool over_budget = false;
  /// An entry each for the runs that measured it. Those are places in `Track::runs`.
  std::vector<std::uint32_t> runs;
  std::vector<double> values;
  std::vector<double> errors;
};

/// One workload on one GPU model, through the recorded runs.
struct Track {
  struct Name {
    std::string suite;
    std::string workload;
    std::string gpu;

    auto operator<=>(const Name&) const = default;
  };
  using FigureName = std::pair<Scope, std::string>;

  /// By commit, and then by date.
  std::vector<TrackedRun> runs;
  std::map<FigureName, TrackedFigure> figures;
  std::map<std::string, int> machine_numbers;

  /// Takes `run` as the latest, unless it has it already.
  void append(TrackedRun run, std::vector<FigureSummary> measured);

  /// Null if no run measured what `budget` is on.
  const TrackedFigure* find(const Budget& budget) const;
};

}  // namespace perfgate::history
