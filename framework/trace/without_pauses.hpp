#pragma once

#include <span>
#include <vector>

#include "framework/model/trace.hpp"

namespace perfgate {

/// A time for which a run was stopped, with nothing left on the GPU.
struct Pause {
  Interval time;
  /// If a turn followed and lasted until the next pause: its steps, and the end of the first.
  int steps = 0;
  Nanos first_step_end{};
};

/// A whole turn of several steps.
struct Turn {
  /// The pause before it.
  Nanos wait{};
  Nanos length{};
  Nanos first_step{};
  /// The mean of the rest.
  Nanos other_step{};
};

std::vector<Turn> turns_between(std::span<const Pause> pauses);

/// Makes a finished `trace` what it would have been without `pauses`, which are in order.
///
/// A turn's first step meets cold caches. What that usually adds is taken off its time without GPU
/// work, so kernels keep theirs. The step is not left out, since it may hold a stall of the
/// program's.
void remove_pauses(Trace& trace, std::span<const Pause> pauses);

}  // namespace perfgate
