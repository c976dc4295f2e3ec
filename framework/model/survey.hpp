#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "framework/model/report.hpp"
#include "framework/stats/shifts.hpp"
#include "framework/system/commits.hpp"

/// What `history show` found. A commit is given by its place in `Survey::commits`.
namespace perfgate {

/// A shift of one figure, with commits in place of its values.
struct Move : stats::Shift {
  bool is_worse = false;
};

struct FigureHistory {
  /// As of the latest run.
  Budget budget;
  Unit unit = Unit::number;
  /// An entry each for every run, the oldest first.
  std::vector<std::size_t> commits;
  std::vector<double> values;
  std::vector<Move> moves;

  /// Where it is now, and what the blessed baseline has.
  double level = 0;
  std::optional<double> baseline;
  /// Of that level under the budget, noise aside.
  Verdict standing = Verdict::no_baseline;
  /// Whether it is `improved`, and has been for long enough to be blessed.
  bool is_lasting_gain = false;
};

/// What else was new at a change point. With `code`, nothing that could explain it was.
enum class Trigger { code, suite, driver, library, machine };
inline constexpr EnumNames<Trigger, 5> k_trigger_names{
    {"code", "suite", "driver", "library", "machine"}};

/// Moves of a workload's figures that came together, and why.
struct ChangePoint {
  struct Part {
    /// Places in `WorkloadHistory::figures`, and in that one's `moves`.
    std::size_t figure = 0;
    std::size_t move = 0;
  };

  /// Not empty. The first has the narrowest range of commits.
  std::vector<Part> parts;
  /// Absent if the runs on either side cannot be read.
  std::optional<Trigger> trigger;
  std::vector<Difference> differences;
  std::vector<Finding> findings;
  std::optional<KernelDiff> kernels;
};

struct WorkloadHistory {
  std::string suite;
  std::string name;
  std::string gpu;
  std::size_t runs = 0;
  std::size_t last_commit = 0;
  /// The worst standing of a figure that gates.
  Verdict standing = Verdict::no_baseline;
  /// Whether blessing it would keep a gain, and hide no loss.
  bool has_lasting_gain = false;
  std::optional<BaselineInfo> baseline;

  /// The worst first.
  std::vector<FigureHistory> figures;
  /// The newest first.
  std::vector<ChangePoint> changes;
  /// The time of each kernel in the last runs, the heaviest first. Empty unless it was asked for.
  std::vector<FigureHistory> kernels;

  const Move& move_of(const ChangePoint::Part& part) const {
    return figures[part.figure].moves[part.move];
  }
};

struct Survey {
  /// The branch, and its first-parent history from the oldest commit on.
  std::string branch;
  std::vector<Commit> commits;
  /// How many of those have a record.
  std::size_t recorded = 0;
  /// The worst first.
  std::vector<WorkloadHistory> workloads;
};

}  // namespace perfgate
