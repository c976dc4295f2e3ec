#pragma once

#include <string>
#include <vector>

#include "framework/model/run.hpp"

namespace perfgate {

/// One kernel in two Runs. It is null on a side that did not run it.
struct KernelPair {
  const KernelSummary* baseline = nullptr;
  const KernelSummary* current = nullptr;

  bool on_both_sides() const { return baseline != nullptr && current != nullptr; }
  /// The latest raw name.
  const std::string& name() const { return (current != nullptr ? current : baseline)->name; }
};

/// Every kernel of either Run, once. Pairs by raw name, then within a `kernel_family`. Where a
/// compiler numbers the members of a family, their launches decide, and not their names.
std::vector<KernelPair> pair_kernels(const Run& baseline, const Run& current);

/// A kernel's total time and launches in a typical run.
struct KernelWork {
  double time = 0;
  double count = 0;
};

/// None for null.
KernelWork typical_work(const KernelSummary* kernel);

}  // namespace perfgate
