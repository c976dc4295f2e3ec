#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "framework/history/history.hpp"
#include "framework/history/trend.hpp"

namespace perfgate::history {

/// With fewer recorded runs, a bad night cannot be told from a level.
inline constexpr std::size_t k_fewest_runs = 3;

/// The last runs of a track that show the same performance, as one measurement.
struct Level {
  Measurement measurement;
  LevelInfo info;
};

/// Finds the level at the end of one track.
class LevelFinder {
 public:
  /// Both must outlive this, and `track` must have a run.
  LevelFinder(const History& history, const Track& track);

  /// The level to hold `current` against under `budgets`. Nothing if its records cannot be read.
  ///
  /// Runs from `current`'s machine are preferred. A last run that is worse than those before it may
  /// be a regression or a bad night, and counts only if `current` does not belie it.
  std::optional<Level> find(std::span<const Budget> budgets, const Measurement& current);

  /// Whether that has come up, so that more runs of `current` could lead to another level.
  bool has_doubted() const { return has_doubted_; }

  /// Gives the figures of `baseline` that `find` has looked at their drift to `current`.
  void add_drift(Measurement& baseline, const Measurement& current) const;

 private:
  /// Places in `Track::runs`.
  using Runs = std::set<std::size_t>;

  const Trend* trend_of(const Budget& figure);
  Runs runs_for(const Check& check, double deviations);
  /// Those that are worth reading, and can be pooled with the newest of them: the newest first.
  std::vector<const Measurement*> read(const Runs& runs, const std::string& machine);
  const Measurement* newest();

  const History* history_;
  const Track* track_;
  std::map<const TrackedFigure*, std::optional<Trend>> trends_;
  Runs asked_;
  Measurements read_;
  bool has_doubted_ = false;
};

}  // namespace perfgate::history
