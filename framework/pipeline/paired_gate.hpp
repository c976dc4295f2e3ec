#pragma once

#include <span>

#include "framework/baseline/store.hpp"
#include "framework/pipeline/base_tree.hpp"
#include "framework/pipeline/gated.hpp"

namespace perfgate {

/// What counts for a new workload that does not run in the base.
struct NewWorkloadTerms {
  /// Where it may have a baseline, in order.
  std::span<const BaselineStore> stores;
  /// Whether it may go unchecked in place of a workload that the change removes.
  bool accepted = false;
};

/// Measures `workload` and its counterpart in `base` in turns, until its checks are decided. It is
/// invalid if a side runs the other's code, and has no baseline if the base is the head's own code.
Gated gate_against_base(const Workload& workload, BaseTree& base, const NewWorkloadTerms& if_new,
                        const GateContext& context);

}  // namespace perfgate
