#pragma once

#include <optional>

#include "framework/trace/steps/launch_sequence.hpp"
#include "framework/trace/steps/steps.hpp"

namespace perfgate {

/// The turns of each process's main loop, from one first launch to the next, found by triples of
/// launches that recur once a turn. A loop like the `expected` one is preferred to an unlike one.
Steps launch_steps(const LaunchSequences& sequences, const std::optional<StepMarker>& expected);

}  // namespace perfgate
