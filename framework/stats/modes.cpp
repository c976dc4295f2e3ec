#include "framework/stats/modes.hpp"

#include <algorithm>
#include <numeric>

#include "framework/stats/distributions.hpp"
#include "framework/stats/outliers.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate::stats {
namespace {

/// How far samples lie from the middle of their own group. Outliers are looked for in both groups
/// at once, since the smaller alone may be too small to show them.
double deviation_within(std::span<const double> lower, std::span<const double> upper) {
  std::vector<double> residuals;
  for (const std::span<const double> group : {lower, upper}) {
    const double centre = *median(group);
    for (const double sample : group) {
      residuals.push_back(sample - centre);
    }
  }
  return *standard_deviation(without_outliers(residuals));
}

}  // namespace

std::optional<std::array<std::vector<double>, 2>> split_modes(std::span<const double> samples) {
  constexpr double least_separation = 4;
  std::vector<double> sorted = without_outliers(samples);
  std::ranges::sort(sorted);

  std::optional<std::array<std::vector<double>, 2>> modes;
  double widest = 0;
  for (std::size_t size = 2; size + 2 <= sorted.size(); ++size) {
    const auto lower = std::span(sorted).first(size);
    const auto upper = std::span(sorted).subspan(size);
    const double gap = upper.front() - lower.back();
    if (gap > widest && gap > least_separation * deviation_within(lower, upper)) {
      widest = gap;
      modes = {{{lower.begin(), lower.end()}, {upper.begin(), upper.end()}}};
    }
  }
  return modes;
}

std::optional<Levelled> level_modes(std::span<const double> before, std::span<const double> after) {
  std::vector<double> all(before.begin(), before.end());
  all.insert(all.end(), after.begin(), after.end());
  const auto modes = split_modes(all);
  if (!modes || modes->front().front() <= 0) {
    return std::nullopt;
  }
  const double edge = std::midpoint(modes->front().back(), modes->back().front());
  const double step = typical(modes->back()) / typical(modes->front());
  const auto is_upper = [&](double sample) { return sample > edge; };
  const auto upper_before = static_cast<unsigned>(std::ranges::count_if(before, is_upper));
  const auto upper_after = static_cast<unsigned>(std::ranges::count_if(after, is_upper));
  const auto chance_of = [&](unsigned upper, std::span<const double> side) {
    return hypergeometric_tail(upper, upper_before + upper_after,
                               static_cast<unsigned>(side.size()),
                               static_cast<unsigned>(all.size()));
  };
  // The further a mode is, the more a change in its share costs, and the likelier one run there is
  // an outlier.
  const unsigned witnesses = step < 1.2 ? 1 : 2;
  constexpr double least_chance = 0.005;
  if (step > 2 || upper_before < witnesses || before.size() - upper_before < witnesses ||
      upper_after == after.size() || chance_of(upper_after, after) < least_chance ||
      chance_of(upper_before, before) < least_chance) {
    return std::nullopt;
  }
  Levelled levelled{{before.begin(), before.end()}, {after.begin(), after.end()}};
  for (std::vector<double>* side : {&levelled.before, &levelled.after}) {
    for (double& sample : *side) {
      sample /= is_upper(sample) ? step : 1;
    }
  }
  return levelled;
}

}  // namespace perfgate::stats
