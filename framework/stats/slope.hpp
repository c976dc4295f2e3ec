#pragma once

#include <optional>
#include <vector>

#include "framework/stats/estimate.hpp"

namespace perfgate::stats {

/// As many of each.
struct Points {
  std::vector<double> x;
  std::vector<double> y;
};

/// The slope of parallel least-squares lines, one through each of `groups`, as in an analysis of
/// covariance. Outliers, and how the groups differ, have no part in it. Nothing if `x` does not
/// vary within any, or there are too few points to tell its error.
std::optional<Estimate> common_slope(std::vector<Points> groups);

}  // namespace perfgate::stats
