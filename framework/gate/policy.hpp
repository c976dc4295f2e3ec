#pragma once

#include <algorithm>

namespace perfgate {

/// The share of gates in which unchanged code may fail, over all checks and all looks at the data.
inline constexpr double k_false_alarm_rate = 0.01;

/// What one check needs to know about the gate that it is part of.
struct Policy {
  /// The limits that gate, in all workloads.
  int limits = 1;
  /// How often this workload's checks may be judged as its runs come in.
  int looks = 1;
  /// Those that were left out since the one before this.
  int spared_looks = 0;
  /// Whether no more runs will come.
  bool last_look = true;
  /// Whether the user has said that work and benchmarks may come and go in this paired change.
  bool accepted = false;
  /// Whether the workload is new in this paired change, so that it needs nothing to compare with.
  bool is_new = false;

  /// The chance of a false alarm that one limit gets at one look (Bonferroni). It inherits from
  /// spared looks, but only half, since setting outliers aside makes an interval a little narrow.
  double tail() const {
    return k_false_alarm_rate / limits * std::min(1 + spared_looks / 2.0, 1.0 * looks) / looks;
  }
};

}  // namespace perfgate
