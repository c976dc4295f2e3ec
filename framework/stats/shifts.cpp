#include "framework/stats/shifts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "framework/stats/machine_offsets.hpp"
#include "framework/stats/segmentation.hpp"
#include "framework/stats/stairs.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate::stats {
namespace {

/// In deviations of the noise. A value that is further from its level is an outlier.
constexpr double k_outlier_reach = 3;
/// From so many values on, their levels are sure enough to measure the noise from.
constexpr std::size_t k_fewest_to_refit = 24;

/// What a cut must gain, in variances of the noise. It grows as the chances for a false one do.
double penalty_for(std::size_t values) {
  return 11 + 2.2 * std::log(static_cast<double>(values));
}

/// The deviation of normal noise, from the sizes of samples of it. The lower median is right even
/// if half of them span a step.
double deviation_from_sizes(std::vector<double> sizes) {
  constexpr double normal_quartile = 0.6745;
  const auto middle = sizes.begin() + (std::ssize(sizes) - 1) / 2;
  std::ranges::nth_element(sizes, middle);
  return *middle / normal_quartile;
}

/// From first differences, which no level enters; or on a slope, from second ones.
double noise_between_neighbours(std::span<const double> values) {
  std::vector<double> slopes;
  std::vector<double> bends;
  for (std::size_t i = 2; i < values.size(); ++i) {
    slopes.push_back(std::abs(values[i] - values[i - 1]) / std::sqrt(2.0));
    bends.push_back(std::abs(values[i] - 2 * values[i - 1] + values[i - 2]) / std::sqrt(6.0));
  }
  return slopes.empty() ? 0
                        : std::min(deviation_from_sizes(std::move(slopes)),
                                   1.25 * deviation_from_sizes(std::move(bends)));
}

/// The root mean square of those that are no outliers, which also counts a tail that is heavier
/// than the normal's.
double noise_of_residuals(std::span<const double> residuals, double guess) {
  double squares = 0;
  double count = 0;
  for (const double residual : residuals) {
    if (std::abs(residual) <= (k_outlier_reach + 1) * guess) {
      squares += residual * residual;
      ++count;
    }
  }
  return count > 0 ? std::sqrt(squares / count) : guess;
}

/// The fewer the values, the less their own `noise` is believed.
double within_bounds(double noise, const NoiseBounds& bounds, std::size_t values) {
  const auto count = static_cast<double>(values);
  const double trust = 1 + count / 4;
  const double most = trust * std::hypot(bounds.within, bounds.usual);
  return std::max({std::min(noise * (1 + 3 / count), most), bounds.within / trust, bounds.least});
}

std::vector<double> less_offsets(std::span<const double> values, std::span<const int> machines,
                                 const std::vector<double>& offsets) {
  // So that levels stay those of the usual machine.
  const double usual = std::transform_reduce(machines.begin(), machines.end(), 0.0, std::plus<>(),
                                             [&](int machine) { return offsets[machine]; }) /
                       static_cast<double>(machines.size());
  std::vector<double> adjusted(values.size());
  std::ranges::transform(values, machines, adjusted.begin(), [&](double value, int machine) {
    return value - offsets[machine] + usual;
  });
  return adjusted;
}

/// The values may happen to agree better than the runs behind each do, but no cut may rest on that.
CutTerms terms_for(const SeriesFit& fit, const NoiseBounds& bounds) {
  const double noise = std::max(fit.noise, bounds.within);
  return {noise, k_outlier_reach * noise, penalty_for(fit.values.size())};
}

/// Each stretch's start, and then the end of the last.
std::vector<std::size_t> edges_of(std::span<const double> values, const CutTerms& terms) {
  std::vector<std::size_t> edges =
      segment(values, terms.reach, terms.penalty * terms.noise * terms.noise);
  edges.insert(edges.begin(), 0);
  edges.push_back(values.size());
  return edges;
}

std::vector<double> residuals_of(std::span<const double> values,
                                 const std::vector<std::size_t>& edges, double reach) {
  std::vector<double> residuals;
  residuals.reserve(values.size());
  for (std::size_t i = 1; i < edges.size(); ++i) {
    const auto stretch = values.first(edges[i]).subspan(edges[i - 1]);
    const double level = capped_level(stretch, reach);
    for (const double value : stretch) {
      residuals.push_back(value - level);
    }
  }
  return residuals;
}

/// Two values cannot pay for a cut. But if they are the last, far off and alike, they are no two
/// accidents, and nobody should wait for a third.
void cut_off_last_pair(std::span<const double> values, std::vector<std::size_t>& edges,
                       double reach) {
  const std::span<const double> stretch = values.subspan(edges.end()[-2]);
  if (stretch.size() < 4) {
    return;
  }
  const auto pair = stretch.last(2);
  const double level = capped_level(stretch.first(stretch.size() - 2), reach);
  if (std::abs(pair[0] - pair[1]) < reach && std::abs(*mean(pair) - level) > 2 * reach) {
    edges.insert(edges.end() - 1, values.size() - 2);
  }
}

}  // namespace

SeriesFit fit_series(std::span<const double> values, std::span<const int> machines,
                     const NoiseBounds& bounds) {
  std::vector<double> offsets = offsets_at_handovers(values, machines);
  SeriesFit fit{less_offsets(values, machines, offsets)};
  fit.noise = within_bounds(noise_between_neighbours(fit.values), bounds, values.size());
  CutTerms terms = terms_for(fit, bounds);
  std::vector<std::size_t> edges = edges_of(fit.values, terms);
  if (values.size() >= k_fewest_to_refit) {
    refine_offsets(offsets, residuals_of(fit.values, edges, terms.reach), machines, terms.reach);
    fit.values = less_offsets(values, machines, offsets);
    const double noise =
        noise_of_residuals(residuals_of(fit.values, edges, terms.reach), fit.noise);
    fit.noise = within_bounds(noise, bounds, values.size());
    terms = terms_for(fit, bounds);
    edges = edges_of(fit.values, terms);
  }
  cut_off_last_pair(fit.values, edges, terms.reach);
  fit.shifts = shifts_between(fit.values, edges, terms);
  return fit;
}

SeriesFit fit_exact_series(std::span<const double> values) {
  SeriesFit fit{{values.begin(), values.end()}};
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values[i] != values[i - 1]) {
      fit.shifts.push_back({i - 1, i, i, values[i - 1], values[i]});
    }
  }
  return fit;
}

}  // namespace perfgate::stats
