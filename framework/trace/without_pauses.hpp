#pragma once

#include <span>

#include "framework/model/trace.hpp"

namespace perfgate {

/// A time for which a run was stopped, with nothing left on the GPU.
struct Pause {
  Interval time;
  /// If a turn followed and lasted until the next pause: its steps, and the end of the first.
  int steps = 0;
  Nanos first_step_end{};
};

/// A turn's first step, and the mean of its others.
struct TurnTimes {
  Nanos first{};
  Nanos usual{};
};

/// Those of the turn after `pause`, if it has them.
std::optional<TurnTimes> times_of_turn(const Pause& pause, const Pause& next);

/// Makes a finished `trace` what it would have been without `pauses`, which are in order. A turn's
/// first step meets cold caches and an empty queue, so it takes the mean time of the turn's others.
/// Only its time without GPU work is scaled for that, so kernels keep theirs.
void remove_pauses(Trace& trace, std::span<const Pause> pauses);

}  // namespace perfgate
