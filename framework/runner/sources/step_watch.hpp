#pragma once

#include <optional>
#include <vector>

#include "framework/formats/spool/spool.hpp"
#include "framework/model/window.hpp"

namespace perfgate {

/// When a program has been measured, and may be ended.
struct StepGoal {
  /// It must hold its `max_steps`.
  Window window;
  /// How long the steps must have gone on.
  Nanos least{};
  /// Whether a program that runs test cases is left to finish them.
  bool spares_cases = false;
};

/// Reads a running program's spool now and then, until that has all the records of a goal. The
/// program is not asked for anything, so it can be any, and end in any way afterwards.
class StepWatch {
 public:
  StepWatch(Path spool, StepGoal goal) : spool_(std::move(spool)), goal_(std::move(goal)) {}

  /// True once the goal is reached, or records are lost for good. Most calls read nothing.
  bool look();

  /// What was recorded by the look that gave true.
  std::optional<Snapshot> take() { return std::exchange(result_, std::nullopt); }

 private:
  /// About how long it will take to reach the goal; zero if it is.
  Nanos time_left(const Snapshot& snapshot) const;

  Path spool_;
  StepGoal goal_;
  Nanos next_look_{};
  std::vector<Problem> last_losses_;
  std::optional<Snapshot> result_;
};

}  // namespace perfgate
