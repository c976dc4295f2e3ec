#pragma once

#include <cstddef>

#include "framework/compare/diff.hpp"
#include "framework/gate/policy.hpp"
#include "framework/gate/schedule.hpp"
#include "framework/pipeline/collector.hpp"

namespace perfgate {

/// What a workload is held against while it is measured.
struct Reference {
  /// Null for nothing. For a run that may become a baseline, it is that run itself.
  const Measurement* baseline = nullptr;
  /// If set, it takes turns with the workload, and stands in for `baseline`.
  Collector* base = nullptr;
  /// Draws which side goes first in each round.
  std::size_t seed = 0;
  /// Whether checks that lean on the difference between two machines are left to a paired run, and
  /// so get no runs here.
  bool defers_host_times = false;

  const Measurement* measurement() const { return base != nullptr ? &base->so_far() : baseline; }
  Diff diff_with(const Collector& head) const {
    return {measurement(), head.so_far(),
            base != nullptr ? Diff::Taken::in_turns : Diff::Taken::apart};
  }
};

/// The one loop: takes samples, judges them, and ends when `stop` says so, a side fails or time
/// runs out, of which it leaves some for `later_workloads`. `policy` is that of the last look.
void measure(Collector& head, const Reference& reference, const Policy& policy, Stop stop,
             int later_workloads = 0);

}  // namespace perfgate
