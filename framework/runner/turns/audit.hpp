#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "framework/runner/turns/batch.hpp"
#include "framework/runner/turns/catching_up.hpp"
#include "framework/runner/turns/threads.hpp"

namespace perfgate {

/// How a run was paused, and how it spent the time between.
struct RunTimes {
  std::vector<Pause> pauses;
  TimeInTurns in_turns;
};

/// Each side's, with one for each order of a batch.
using BatchTimes = std::array<std::vector<RunTimes>, 2>;

/// Finds out, batch by batch, whether turns change what a paired run measures.
class TurnsAudit {
 public:
  enum class Fault {
    /// In this batch, which may be chance.
    hidden_waits,
    /// In this batch and all before it.
    unequal_catching_up,
  };

  /// Whether the next batch in turns must start with one.
  bool needs_control() const { return !controls_; }

  std::optional<Fault> examine(const Batch& batch, const BatchTimes& times);

 private:
  bool finds_hidden_waits(std::span<const std::size_t> in_turns, const BatchTimes& times) const;

  /// Of runs that took their steps in one turn, and whether turns have been found to be like them.
  std::optional<std::array<TimeInTurns, 2>> controls_;
  bool trusts_waits_ = false;
  std::array<CatchingUp, 2> catching_up_;
};

}  // namespace perfgate
