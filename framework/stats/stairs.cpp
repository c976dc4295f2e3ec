#include "framework/stats/stairs.hpp"

#include <algorithm>
#include <cmath>

#include "framework/stats/ramps.hpp"
#include "framework/stats/segmentation.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate::stats {
namespace {

/// Of a cut's penalty. A ramp has one more end to choose than a step.
constexpr double k_price_of_ramp = 1.6;
/// In variances of the noise. A place for a step that costs this much more than the best one is
/// some twenty times less likely.
constexpr double k_doubt = 6;
/// A shorter slope is a few steps.
constexpr std::size_t k_shortest_ramp = 4;

/// Hampel's filter: an outlier becomes the median of its neighbours. Steps and slopes stay.
std::vector<double> without_spikes(std::span<const double> values, double reach) {
  constexpr std::size_t each_way = 3;
  std::vector<double> cleaned(values.begin(), values.end());
  for (std::size_t i = 1; i + 1 < values.size(); ++i) {
    if (std::abs(values[i] - values[i - 1]) > reach ||
        std::abs(values[i] - values[i + 1]) > reach) {
      const std::size_t half = std::min({each_way, i, values.size() - 1 - i});
      const double usual = *median(values.subspan(i - half, 2 * half + 1));
      cleaned[i] = std::abs(values[i] - usual) > reach ? usual : values[i];
    }
  }
  // An end has neighbours on one side only, so Tukey's rule lets them extrapolate to it.
  const auto tame = [&](const auto& end) {
    const double bound = 3 * end[1] - 2 * end[2];
    end[0] = std::clamp(end[0], std::min(end[1], bound) - reach, std::max(end[1], bound) + reach);
  };
  if (cleaned.size() > 2) {
    tame(cleaned.begin());
    tame(cleaned.rbegin());
  }
  return cleaned;
}

/// Cut number i lies at `edges[i]`, between the stretches i - 1 and i.
class Stairs {
 public:
  Stairs(std::span<const double> values, std::span<const std::size_t> edges, const CutTerms& terms)
      : values_(values), edges_(edges), terms_(terms), fits_(without_spikes(values, terms.reach)) {
    for (std::size_t i = 1; i < edges.size(); ++i) {
      levels_.push_back(capped_level(values.first(edges[i]).subspan(edges[i - 1]), terms.reach));
    }
  }

  std::vector<Shift> read() && {
    if (levels_.size() == 1 && values_.size() > k_shortest_ramp) {
      // Where each value is an outlier to the one before, no cut pays.
      add_if_ramp(0, values_.size(), {0, values_.size() - 1}, k_price_of_ramp * penalty());
    }
    for (std::size_t first = 1, last = 1; last < levels_.size(); ++last) {
      if (last + 1 == levels_.size() || (rise(last + 1) > 0) != (rise(last) > 0)) {
        read_flight(first, last);
        first = last + 1;
      }
    }
    return std::move(shifts_);
  }

 private:
  double rise(std::size_t cut) const { return levels_[cut] - levels_[cut - 1]; }
  double penalty() const { return terms_.penalty * terms_.noise * terms_.noise; }
  /// No shift may begin before the last one has ended.
  std::size_t earliest() const { return shifts_.empty() ? 0 : shifts_.back().arrives; }

  /// Of the cuts from `first` to `last`, which all lead one way.
  void read_flight(std::size_t first, std::size_t last) {
    const std::size_t from = std::max(edges_[first - 1], earliest());
    const std::size_t end = edges_[last + 1];
    const double level = fits_.mean(from, end);
    double to_beat = k_price_of_ramp * penalty();
    for (std::size_t i = first; i <= last + 1; ++i) {
      const std::size_t start = std::max(from, edges_[i - 1]);
      to_beat += static_cast<double>(edges_[i] - start) *
                     std::pow(fits_.mean(start, edges_[i]) - level, 2) -
                 (i <= last ? penalty() : 0);
    }
    if (add_if_ramp(from, end, {edges_[first] - 1, edges_[last]}, to_beat)) {
      return;
    }
    if (first == last) {
      shifts_.push_back(step_at(first));
      return;
    }
    // The longest landing is the likeliest place for two causes to part.
    std::size_t landing = first;
    for (std::size_t i = first; i < last; ++i) {
      landing = edges_[i + 1] - edges_[i] > edges_[landing + 1] - edges_[landing] ? i : landing;
    }
    read_flight(first, landing);
    read_flight(landing + 1, last);
  }

  bool add_if_ramp(std::size_t first, std::size_t end, const Ramp& guess, double gain_to_beat) {
    const Ramp ramp = fits_.best_ramp(first, end, guess);
    if (ramp.gain <= gain_to_beat || ramp.arrives - ramp.leaves < k_shortest_ramp) {
      return false;
    }
    shifts_.push_back({ramp.leaves, ramp.arrives, ramp.arrives, ramp.before, ramp.after, true});
    return true;
  }

  Shift step_at(std::size_t cut) const {
    const std::size_t at = edges_[cut];
    Shift step{at - 1, at, at, levels_[cut - 1], levels_[cut]};
    const auto cost = [&](std::size_t i, double level) {
      return std::pow(std::min(std::abs(values_[i] - level), terms_.reach) / terms_.noise, 2);
    };
    double extra = 0;
    for (std::size_t i = at - 1; i > std::max(edges_[cut - 1], earliest()); --i) {
      extra += cost(i, step.after) - cost(i, step.before);
      step.leaves = extra < k_doubt ? i - 1 : step.leaves;
    }
    extra = 0;
    for (std::size_t i = at; i + 1 < edges_[cut + 1]; ++i) {
      extra += cost(i, step.before) - cost(i, step.after);
      step.arrives = extra < k_doubt ? i + 1 : step.arrives;
    }
    return step;
  }

  std::span<const double> values_;
  std::span<const std::size_t> edges_;
  CutTerms terms_;
  StretchFits fits_;
  std::vector<double> levels_;
  std::vector<Shift> shifts_;
};

}  // namespace

std::vector<Shift> shifts_between(std::span<const double> values,
                                  std::span<const std::size_t> edges, const CutTerms& terms) {
  return Stairs(values, edges, terms).read();
}

}  // namespace perfgate::stats
