#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/model/run.hpp"

namespace perfgate {

/// A budget's figure for some of the kernels in its scope.
struct KernelSeries {
  /// Absent without a baseline.
  std::optional<Series> baseline;
  Series current;
  /// Which kernels, if the budget does not say.
  std::string note;
};

/// A number in a kernel glob stands for any, so that a budget survives renumbering. Where that
/// takes in namesakes, this is what the budget must hold for instead of their sum: the kernels that
/// it names in the baseline, under their present names; or if it names none, each of the family.
///
/// Empty if the sum is right, as it is when launches moved within the family. `baseline` may be
/// null.
std::vector<KernelSeries> named_kernels(const Budget& budget, const Run* baseline,
                                        const Run& current);

}  // namespace perfgate
