#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "framework/stats/shifts.hpp"

namespace perfgate::stats {

/// What a series was cut under.
struct CutTerms {
  double noise = 0;
  double reach = 0;
  /// In variances of the noise.
  double penalty = 0;
};

/// What the cuts of `values` stand for. `edges` holds the start of each level stretch, and then the
/// end of the last. A slope comes out of cutting as a flight of stairs, so cuts that lead one way
/// become one gradual shift wherever a ramp explains them as well.
std::vector<Shift> shifts_between(std::span<const double> values,
                                  std::span<const std::size_t> edges, const CutTerms& terms);

}  // namespace perfgate::stats
