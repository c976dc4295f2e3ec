#pragma once

#include <optional>
#include <random>
#include <span>
#include <vector>

#include "framework/model/check.hpp"
#include "framework/model/measurement.hpp"
#include "framework/model/suite.hpp"
#include "framework/sampling/run_order.hpp"

namespace perfgate {

enum class Stop {
  when_decided,
  at_max,
  /// The same, or once a figure that gates is known to be missing: that makes no baseline.
  at_max_or_invalid,
};

/// The kind of run to take next, given the checks of `so_far`; nothing if there are enough.
///
/// Each kind that a check uses gets `limits.min` runs, and then more, up to `limits.max`, while a
/// check that gates wants them. Once the gate has failed, only a check that looks beyond its limit
/// too gets more. Traced and light runs take turns, so that both see the machine alike.
std::optional<RunKind> next_run(const Measurement& so_far, std::span<const Check> checks,
                                const RunLimits& limits, Stop stop);

/// The runs that `next_run` would give if the checks stayed as they are, up to any counter run, in
/// order of need. Only for a `is_paired` gate are any to be in turns.
std::vector<RunOrder> runs_to_come(const Measurement& so_far, std::span<const Check> checks,
                                   const RunLimits& limits, Stop stop, bool is_paired);

/// `limits`, but fewer for counter and origin runs, which cost much and vary little.
RunLimits limits_for(RunKind kind, const RunLimits& limits);

/// How often that lets the checks be judged, for `Policy::looks`.
int count_looks(const RunLimits& limits, Stop stop);

/// Which side of a paired run goes first in each round. It is random, so that no rhythm of the
/// machine can favour one side, and each goes first once in every two rounds, which cancels a
/// trend.
class BalancedOrder {
 public:
  explicit BalancedOrder(std::size_t seed) : random_(seed) {}

  bool base_goes_first();

 private:
  std::mt19937 random_;
  std::optional<bool> owed_;
};

}  // namespace perfgate
