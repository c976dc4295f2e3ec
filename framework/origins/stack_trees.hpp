#pragma once

#include "framework/model/site.hpp"
#include "framework/origins/origin_diff.hpp"

namespace perfgate {

/// What the host times of each side's origin run are multiplied by to give those of a typical run.
struct HostPace {
  double baseline = 1;
  double current = 1;
};

/// The heaviest stacks of both sides, merged.
StackTrees stack_trees(const OriginDiff& diff, const HostPace& pace);

}  // namespace perfgate
