#include "framework/stats/latest_level.hpp"

#include <algorithm>
#include <cmath>

namespace perfgate::stats {
namespace {

/// A disturbance may outlast a run.
constexpr std::size_t k_most_outliers_in_a_row = 2;

/// The CUSUM test. `sums` are of the first value, the first two, and so on.
bool has_a_step(std::span<const double> sums, double reach) {
  const auto all = static_cast<double>(sums.size());
  for (std::size_t i = 0; i + 1 < sums.size(); ++i) {
    const auto some = static_cast<double>(i + 1);
    const double step = sums[i] / some - (sums.back() - sums[i]) / (all - some);
    if (std::abs(step) > reach * std::sqrt((1 / some + 1 / (all - some)) / 2)) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::vector<std::size_t> latest_level(std::span<const double> values, double reach) {
  std::vector<std::size_t> places{values.size() - 1};
  // From the last value, so that equal ones sum to exactly nothing.
  std::vector<double> sums{0};
  for (std::size_t end = places[0]; end > 0 && places.back() - end <= k_most_outliers_in_a_row;
       --end) {
    sums.push_back(sums.back() + values[end - 1] - values.back());
    if (has_a_step(sums, reach)) {
      sums.pop_back();
    } else {
      places.push_back(end - 1);
    }
  }
  std::ranges::reverse(places);
  return places;
}

}  // namespace perfgate::stats
