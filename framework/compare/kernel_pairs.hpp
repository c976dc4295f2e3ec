#pragma once

#include <span>
#include <vector>

#include "framework/compare/pair.hpp"

namespace perfgate {

/// Every kernel of either side, once. Pairs by raw name, then within a `kernel_family`. Where a
/// compiler numbers the members of a family, their launches decide, and not their names.
std::vector<Pair> pair_kernels(std::span<const Record> baseline, std::span<const Record> current);

/// A kernel's total time and launches in a typical run.
struct KernelWork {
  double time = 0;
  double count = 0;
};

/// None for null.
KernelWork typical_work(const Record* kernel);

}  // namespace perfgate
