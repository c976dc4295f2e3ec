#pragma once

#include <span>

#include "framework/model/sample.hpp"
#include "framework/runner/turns/first_run.hpp"
#include "framework/runner/turns/paused_run.hpp"

namespace perfgate {

/// A program can change beside others without failing: it may size itself by what is free, or run
/// for a time by its own clock. Throws a Collision if it seems to have in `samples`, which are of
/// one side, and of which `light_runs` are light.
void require_like_first(std::span<const Sample> samples, std::size_t light_runs,
                        const FirstRun& first, bool is_paired);

/// Sleeps and reads go on in a pause, so turns hide a wait for them. Whether a run that took turns
/// waited less than `control`, which took all its steps in one. Waits are compared, and not times,
/// since those also move with the machine.
bool hides_waits(const TimeInTurns& in_turns, const TimeInTurns& control);

}  // namespace perfgate
