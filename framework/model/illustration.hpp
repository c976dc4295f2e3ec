#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "framework/model/excerpt.hpp"

namespace perfgate {

/// How long the steps of one process took, in order and bounded in size.
struct StepTimes {
  std::size_t steps = 0;
  /// How many steps in a row each point stands for. The last may have fewer.
  std::size_t stride = 1;
  /// For each point, in nanoseconds. The longest keeps a rare stall in sight.
  std::vector<double> median;
  std::vector<double> longest;

  bool operator==(const StepTimes&) const = default;
};

/// What is drawn of one traced run. Any part may be null, and it is cheap to copy. Nothing is
/// judged by it, so it is no part of its owner's value: all are equal.
struct Illustration {
  /// Not stored.
  std::shared_ptr<const Excerpt> excerpt;
  /// The same stretch, coarse enough to be stored.
  std::shared_ptr<const Excerpt> outline;
  std::shared_ptr<const StepTimes> step_times;

  bool operator==(const Illustration& /*other*/) const { return true; }
};

}  // namespace perfgate
