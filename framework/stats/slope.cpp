#include "framework/stats/slope.hpp"

#include <algorithm>
#include <cmath>

#include "framework/stats/outliers.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate::stats {
namespace {

std::optional<Estimate> least_squares_slope(std::span<const Points> groups) {
  double xx = 0;
  double xy = 0;
  double yy = 0;
  double freedom = -1;
  for (const auto& [x, y] : groups) {
    if (x.empty()) {
      continue;
    }
    freedom += static_cast<double>(x.size()) - 1;
    // A mean is rounded, so equal values would seem to differ from it.
    const double mean_x = constant(x) ? x.front() : *mean(x);
    const double mean_y = *mean(y);
    for (std::size_t i = 0; i < x.size(); ++i) {
      xx += (x[i] - mean_x) * (x[i] - mean_x);
      xy += (x[i] - mean_x) * (y[i] - mean_y);
      yy += (y[i] - mean_y) * (y[i] - mean_y);
    }
  }
  if (xx == 0 || freedom < 1) {
    return std::nullopt;
  }
  const double slope = xy / xx;
  return Estimate{slope, std::sqrt(std::max(yy - slope * xy, 0.0) / freedom / xx), freedom};
}

Points near_line(const Points& points, double slope) {
  std::vector<double> heights(points.x.size());
  std::ranges::transform(points.x, points.y, heights.begin(),
                         [&](double x, double y) { return y - slope * x; });
  const std::vector<double> usual = without_outliers(heights);
  Points kept;
  for (std::size_t i = 0; i < heights.size(); ++i) {
    if (std::ranges::count(usual, heights[i]) > 0) {
      kept.x.push_back(points.x[i]);
      kept.y.push_back(points.y[i]);
    }
  }
  return kept;
}

}  // namespace

std::optional<Estimate> common_slope(std::vector<Points> groups) {
  const std::optional<Estimate> rough = least_squares_slope(groups);
  if (!rough) {
    return std::nullopt;
  }
  for (Points& points : groups) {
    points = near_line(points, rough->value);
  }
  return least_squares_slope(groups);
}

}  // namespace perfgate::stats
