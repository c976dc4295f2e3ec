#pragma once

#include "framework/model/run.hpp"

namespace perfgate {

/// Where the two sides of a comparison were measured.
enum class Provenance {
  /// In turns on one machine, so that whatever happened to it happened to both.
  paired,
  same_machine,
  other_machine,
};

/// `other_machine` if the two are known to differ in machine or processors, else `same_machine`.
Provenance provenance_of(const Environment& baseline, const Environment& current);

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

/// The drift of a series of `baseline`, which must have samples.
Drift drift_of(const Series& series, const Run& baseline, Provenance provenance);

}  // namespace perfgate
