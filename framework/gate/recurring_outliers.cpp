#include "framework/gate/recurring_outliers.hpp"

#include <algorithm>
#include <vector>

#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

// Two runs recur if both are twice the usual, if one is extreme and the other a little far, or if
// they are far and alike. Where they are a sixth of the runs or more, less is enough.
//
// Factors. Outliers of unchanged code are mostly under the first, and never beyond the last.
constexpr double k_far_if_alike = 1.2;
constexpr double k_far = 1.5;
constexpr double k_beyond_noise = 2;
constexpr double k_extreme = 2.5;

/// The factors by which samples are beyond `usual`, of those that reach `least`, in rising order.
std::vector<double> factors_beyond(std::span<const double> samples, double usual, Side side,
                                   double least) {
  std::vector<double> factors;
  for (const double sample : samples) {
    const double factor = side == Side::ceiling ? sample / usual : usual / sample;
    if (usual > 0 && factor >= least) {
      factors.push_back(factor);
    }
  }
  std::ranges::sort(factors);
  return factors;
}

}  // namespace

double usual_extreme(std::span<const double> baseline, Side side) {
  std::vector<double> sorted(baseline.begin(), baseline.end());
  std::ranges::sort(sorted, {},
                    [&](double value) { return side == Side::ceiling ? -value : value; });
  return sorted[factors_beyond(baseline, *stats::median(baseline), side, k_beyond_noise).size() == 1
                    ? 1
                    : 0];
}

std::size_t count_recurring(std::span<const double> samples, double usual, Side side) {
  const std::vector<double> factors = factors_beyond(samples, usual, side, k_far_if_alike);
  // Up to twice as long, two in many runs are what any machine does.
  const bool are_frequent = 6 * factors.size() >= samples.size();
  const auto recurs = [&](double lesser, double greater) {
    const bool alike = greater < 1.03 * lesser;
    return lesser >= k_beyond_noise || greater >= k_extreme ||
           (are_frequent ? lesser >= k_far || alike : lesser >= k_far && alike);
  };
  return std::ranges::adjacent_find(factors, recurs) != factors.end() ? factors.size() : 0;
}

bool has_extreme(std::span<const double> samples, double usual, Side side) {
  return !factors_beyond(samples, usual, side, k_extreme).empty();
}

}  // namespace perfgate
