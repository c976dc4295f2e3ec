#pragma once

#include <optional>
#include <span>
#include <vector>

#include "framework/stats/estimate.hpp"
#include "framework/trace/without_pauses.hpp"

namespace perfgate {

/// Clocks go on in a pause, so what a program does every so many seconds, it does more often a step
/// in turns. What fell due shows in the first step of a turn that follows the other side's.
class CatchingUp {
 public:
  /// Those of one run in turns.
  void add(std::span<const Pause> pauses);

  /// What such steps take beyond the others, as a share of the window. Cold caches count too.
  std::optional<stats::Estimate> share() const;

 private:
  /// Of each turn's first step over the mean of its others, as a share of the run's mean turn.
  std::vector<double> excess_;
  /// Those that followed the other side's turns, and not a turn of their own side.
  std::vector<double> excess_after_waits_;
};

/// Whether one side clearly has more of it, so that turns would make or hide a change.
bool catch_up_unequally(const CatchingUp& one, const CatchingUp& other);

}  // namespace perfgate
