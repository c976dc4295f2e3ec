#pragma once

#include "framework/model/measurement.hpp"

namespace perfgate {

/// Where the two sides of a comparison were measured.
enum class Separation {
  /// In turns on one machine, so that whatever happened to it happened to both.
  paired,
  same_machine,
  /// They are known to differ in machine or processors.
  other_machine,
};

/// How far a figure of unchanged code moves between measurements that are taken apart. It moves all
/// runs of a side alike, so no number of runs averages it out.
struct Drift {
  /// The standard deviation of the logarithm of the machine's speed.
  double sigma = 0;
  /// How much of the figure scales with that speed, in the figure's unit.
  double exposed = 0;
  /// Whether the figure is what that part leaves, as idle is what the busy share leaves.
  bool complement = false;
  /// Whatever `sigma` is, the drift is at least this much of the baseline's noise between runs.
  double share_of_noise = 0;
  /// Whether this is the host's spread between machines.
  bool between_hosts = false;
};

/// The drift of `series`, which must have samples, and is `metric` of `baseline` in `scope`.
Drift drift_of(const std::string& metric, const Scope& scope, const Series& series,
               const Measurement& baseline, Separation separation);

}  // namespace perfgate
