#pragma once

#include <vector>

#include "framework/model/report.hpp"

namespace perfgate {

/// What one check can resolve. Amounts are fractions of its value if `suggested.relative`, and
/// otherwise in its unit.
struct Resolution {
  /// Against no baseline, so it holds the typical value and the samples.
  Check check;
  /// The standard deviation between runs.
  double noise = 0;
  /// The smallest change that a gate tells from noise 19 times in 20, against a baseline from this
  /// machine and from another.
  double detects = 0;
  double detects_elsewhere = 0;
  /// A limit that unchanged code passes in few runs.
  Allowance suggested;
  /// The same for a paired run whose sides take turns, if they can.
  std::optional<Allowance> suggested_in_turns;
  /// Whether the suite's own limit is so tight that unchanged code will often be inconclusive.
  bool too_tight = false;
};

/// What `calibrate` found for one workload.
struct Calibration {
  /// The workload, its problem if any, and notes. It has no checks.
  WorkloadReport summary;
  std::vector<Resolution> resolutions;
};

}  // namespace perfgate
