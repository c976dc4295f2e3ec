#pragma once

#include <map>
#include <optional>
#include <vector>

#include "framework/model/step_marker.hpp"
#include "framework/model/trace.hpp"

namespace perfgate {

/// The host's time in each step, in order, for each process that has any.
using StepsByProcess = std::map<ProcessId, std::vector<Interval>>;

/// The iterations of a program's main loop, warm-up included.
struct Steps {
  /// Absent if there are none.
  std::optional<StepMarker> marker;
  StepsByProcess times;
};

/// The steps that can be trusted, by the marker `expected` if that gives any, and else by the first
/// kind of marker that does.
Steps find_steps(const Trace& trace, const std::optional<StepMarker>& expected = {});

/// The most that any one process made.
std::size_t most_steps(const StepsByProcess& times);

}  // namespace perfgate
