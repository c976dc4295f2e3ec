#include "framework/stats/outliers.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "framework/stats/distributions.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate::stats {
namespace {

constexpr double k_outlier_distance = 5;
/// Makes that 28 for five samples, and 6 for fifteen.
constexpr double k_blatant_tail = 5e-5;
/// This many that agree with each other, on either side, are no accidents.
constexpr std::ptrdiff_t k_smallest_mode = 3;

std::size_t most_outliers(std::span<const double> samples) {
  return samples.size() < 5 ? 0 : samples.size() * 4 / 15;
}

/// The samples that are near enough to their median to be above suspicion, the nearest first.
std::vector<double> core_of(std::span<const double> samples) {
  std::vector<double> core(samples.begin(), samples.end());
  const double centre = median(samples).value_or(0);
  std::ranges::sort(core, {}, [&](double sample) { return std::abs(sample - centre); });
  core.resize(samples.size() - most_outliers(samples));
  return core;
}

/// Far is `distance` deviations.
std::vector<double> without_far(std::span<const double> samples, std::span<const double> others,
                                double distance) {
  std::vector<double> kept(samples.begin(), samples.end());
  if (most_outliers(samples) == 0) {
    return kept;
  }
  const double centre = *median(samples);
  const double other_centre = median(others).value_or(centre);
  const std::vector<double> core = core_of(samples);
  double reach = distance * *pooled_deviation(core, core_of(others));
  const auto is_far = [&](double sample) { return std::abs(sample - centre) > reach; };
  // Too many are a second mode, and an outlier must then be far beyond that too.
  if (is_far(core.back())) {
    reach = 2 * std::abs(core.back() - centre);
  }
  std::vector<double> far;
  std::ranges::copy_if(samples, std::back_inserter(far), is_far);
  std::ranges::copy_if(others, std::back_inserter(far), is_far);
  std::ranges::sort(far);
  const auto is_in_a_mode = [&](double sample) {
    return std::ranges::upper_bound(far, sample + reach / 2) -
               std::ranges::lower_bound(far, sample - reach / 2) >=
           k_smallest_mode;
  };
  std::erase_if(kept, [&](double sample) {
    return is_far(sample) && std::abs(sample - other_centre) > reach && !is_in_a_mode(sample);
  });
  return kept;
}

}  // namespace

std::vector<double> without_outliers(std::span<const double> samples,
                                     std::span<const double> others) {
  return without_far(samples, others, k_outlier_distance);
}

std::vector<double> without_blatant_outliers(std::span<const double> samples) {
  const auto core = static_cast<double>(samples.size() - most_outliers(samples));
  return without_far(samples, {},
                     std::max(k_outlier_distance, t_critical(core - 1, k_blatant_tail)));
}

double typical(std::span<const double> samples) {
  return *mean(without_outliers(samples));
}

}  // namespace perfgate::stats
