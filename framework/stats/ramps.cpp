#include "framework/stats/ramps.hpp"

namespace perfgate::stats {

StretchFits::StretchFits(std::span<const double> values) {
  for (const double value : values) {
    moments_.push_back(moments_.back() + static_cast<double>(sums_.size() - 1) * value);
    sums_.push_back(sums_.back() + value);
  }
}

double StretchFits::mean(std::size_t first, std::size_t end) const {
  return (sums_[end] - sums_[first]) / static_cast<double>(end - first);
}

Ramp StretchFits::ramp(std::size_t first, std::size_t end, std::size_t leaves,
                       std::size_t arrives) const {
  // A regression on x, which is 0 up to `leaves`, and 1 from `arrives` on.
  const auto count = static_cast<double>(end - first);
  const auto length = static_cast<double>(arrives - leaves);
  const auto arrived = static_cast<double>(end - arrives);
  const double sum_x = (length - 1) / 2 + arrived;
  const double sum_xx = (length - 1) * (2 * length - 1) / (6 * length) + arrived;
  const double on_the_way = moments_[arrives] - moments_[leaves] -
                            static_cast<double>(leaves) * (sums_[arrives] - sums_[leaves]);
  const double sum_xy = on_the_way / length + sums_[end] - sums_[arrives];

  const double level = mean(first, end);
  const double covariance = sum_xy - sum_x * level;
  const double rise = covariance / (sum_xx - sum_x * sum_x / count);
  const double before = level - rise * sum_x / count;
  return {leaves, arrives, before, before + rise, rise * covariance};
}

Ramp StretchFits::best_ramp(std::size_t first, std::size_t end, Ramp guess) const {
  constexpr int most_sweeps = 6;
  Ramp best = ramp(first, end, guess.leaves, guess.arrives);
  const auto offer = [&](const Ramp& other) { best = other.gain > best.gain ? other : best; };
  double former_gain = 0;
  for (int sweep = 0; sweep < most_sweeps && best.gain > former_gain; ++sweep) {
    former_gain = best.gain;
    // Both at once, since moving either alone also moves the middle.
    const Ramp start = best;
    for (std::size_t by = 1; first + by <= start.leaves && start.arrives + by < end; ++by) {
      offer(ramp(first, end, start.leaves - by, start.arrives + by));
    }
    for (std::size_t leaves = first; leaves < best.arrives; ++leaves) {
      offer(ramp(first, end, leaves, best.arrives));
    }
    for (std::size_t arrives = end - 1; arrives > best.leaves; --arrives) {
      offer(ramp(first, end, best.leaves, arrives));
    }
  }
  return best;
}

}  // namespace perfgate::stats
