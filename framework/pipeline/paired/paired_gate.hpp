#pragma once

#include <span>

#include "framework/baseline/store.hpp"
#include "framework/pipeline/gated.hpp"
#include "framework/pipeline/paired/base_tree.hpp"

namespace perfgate {

/// What counts where the base is no measure: for workloads, benchmarks and work that come or go.
struct PairedTerms {
  /// Where the workload may have a baseline, in order.
  std::span<const BaselineStore> stores;
  /// Whether the user has said that such changes are intended.
  bool accepted = false;
  /// Whether the base stands for a stored baseline, so that the head may well be the same code.
  bool base_was_blessed = false;
};

/// Measures `workload` and its counterpart in `base` in turns, until its checks are decided. It is
/// invalid if a side runs the other's code, and has no baseline if the base is the head's own code.
Gated gate_against_base(const Workload& workload, BaseTree& base, const PairedTerms& terms,
                        const GateContext& context);

}  // namespace perfgate
