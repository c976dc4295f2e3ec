#pragma once

#include <memory>
#include <random>
#include <span>
#include <vector>

#include "framework/runner/turns/paused_run.hpp"

namespace perfgate {

/// One run of each side, which take turns if they have several pauses.
using Round = std::vector<std::unique_ptr<PausedRun>>;

/// Takes all runs of `rounds` to their ends. Those with a hold start up together, and leave
/// together if they can; in between, only one runs at a time. Throws a Collision once all have
/// ended.
void run_together(std::span<const Round> rounds, std::mt19937& random);

}  // namespace perfgate
