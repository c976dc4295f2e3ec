#pragma once

#include "framework/gate/policy.hpp"
#include "framework/model/calibration.hpp"
#include "framework/model/measurement.hpp"
#include "framework/model/suite.hpp"

namespace perfgate {

/// What the checks of `workload` can resolve in a gate with `policy`, from a full `measurement` of
/// it. A check that has one run, or none, gets a note instead. `in_turns` are checks of it against
/// itself, in pairs that took turns.
Calibration calibrate(const Workload& workload, const Measurement& measurement,
                      const Policy& policy, std::span<const Check> in_turns);

}  // namespace perfgate
