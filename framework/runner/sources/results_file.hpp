#pragma once

#include "framework/runner/process/launch.hpp"
#include "framework/runner/sources/record.hpp"

namespace perfgate {

/// Runs a program without the probe, with a fresh path in $PERFGATE_RESULTS, and imports the file
/// that it writes there. Throws InvalidRun if it succeeds but leaves no fresh file that can be
/// read, or leaves work undone.
Recording run_for_results(Launch launch);

}  // namespace perfgate
