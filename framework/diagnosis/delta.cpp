#include "framework/diagnosis/delta.hpp"

#include <algorithm>

#include "framework/stats/estimate.hpp"
#include "framework/stats/outliers.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate::diagnosis {

Delta::Delta(std::span<const double> baseline, std::span<const double> current, Noise noise) {
  if (baseline.empty() || current.empty()) {
    return;
  }
  const auto kept = [&](std::span<const double> samples, std::span<const double> others) {
    return noise == Noise::exact ? std::vector(samples.begin(), samples.end())
                                 : stats::without_outliers(samples, others);
  };
  const std::vector<double> was = kept(baseline, current);
  const std::vector<double> is = kept(current, baseline);
  before = *stats::mean(was);
  after = *stats::mean(is);
  // The gate has already found that something changed, so this need not be as strict.
  constexpr double tail = 0.05;
  const std::optional<stats::Estimate> shift = stats::estimate_shift(was, is);
  // One run shows that a count which never varied has changed.
  is_clear = (noise == Noise::exact && stats::constant(was) && after != before) ||
             std::ranges::min(is) > std::ranges::max(was) ||
             std::ranges::max(is) < std::ranges::min(was) ||
             (shift && (shift->lower(tail) > 0 || shift->upper(tail) < 0));
}

}  // namespace perfgate::diagnosis
