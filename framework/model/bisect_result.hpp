#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "framework/model/report.hpp"
#include "framework/stats/bisection.hpp"
#include "framework/system/commits.hpp"

/// A commit is given by its place in the line from the good end, at zero, to the bad one.
namespace perfgate {

/// The figure that a bisection follows.
struct BisectTarget {
  std::string suite;
  std::string workload;
  std::string metric;
  Scope scope;
  Unit unit = Unit::number;
  /// Its typical values at the two ends.
  double good = 0;
  double bad = 0;
};

/// All that a bisection has measured, from which it can go on.
struct BisectProgress {
  /// Equal for bisections of the same workloads between the same ends.
  std::string identity;
  /// Absent until the ends are known to differ. The first of the trials is then theirs.
  std::optional<BisectTarget> target;
  std::vector<stats::Trial> trials;
  /// Why each commit that could not be measured could not.
  std::map<std::size_t, std::string> skipped;
};

struct BisectResult {
  std::vector<Commit> commits;
  BisectProgress progress;
  /// The commits that it may be. There are none if the ends do not differ.
  std::vector<std::size_t> candidates;
  /// Set if the candidates together were confirmed against their parent: their part of the
  /// difference between the ends.
  std::optional<double> share;
  /// Of the last candidate against that parent; or without a target, of the ends.
  std::optional<Report> report;

  std::optional<std::size_t> culprit() const {
    return share && candidates.size() == 1 ? std::optional(candidates[0]) : std::nullopt;
  }
};

inline ExitCode exit_code(const BisectResult& result) {
  if (result.candidates.empty()) {
    return ExitCode::passed;
  }
  return result.culprit() ? ExitCode::regressed : ExitCode::unchecked;
}

}  // namespace perfgate
