#pragma once

#include <string>
#include <vector>

#include "framework/model/budget.hpp"

namespace perfgate {

struct FigureSummary {
  /// Its metric and scope, and the limits that the run held it to, if any.
  Budget budget;
  /// The typical value, and its standard error; zero if there was one run.
  double value = 0;
  double error = 0;
  /// Whether it broke its `max` or `min`.
  bool over_budget = false;

  bool operator==(const FigureSummary&) const = default;
};

/// How one workload was measured once.
struct RunCircumstances {
  /// In UTC, to the millisecond: "2026-01-31T12:00:00.000Z".
  std::string date;
  /// Equal for runs from one machine.
  std::string machine;
  /// Equal for runs that were held against one baseline; empty if there was none.
  std::string baseline;
  /// Those that sums cover, if the window is a loop's steps; else zero.
  int steps = 0;
  /// Whether its gate found a gain that is too good to be true.
  bool doubted = false;

  bool operator==(const RunCircumstances&) const = default;
};

/// The figures of a Measurement that a history follows. Years of them are read at a time.
struct WorkloadSummary {
  std::string suite;
  std::string workload;
  std::string gpu;
  RunCircumstances run;
  std::vector<FigureSummary> figures;

  bool operator==(const WorkloadSummary&) const = default;
};

/// One invocation at one commit.
struct RunSummary {
  std::string commit;
  std::vector<WorkloadSummary> workloads;

  bool operator==(const RunSummary&) const = default;
};

}  // namespace perfgate
