#include "framework/stats/segmentation.hpp"

#include <algorithm>
#include <cmath>

#include "framework/stats/summary.hpp"

namespace perfgate::stats {
namespace {

/// The least cost of the values so far, as a function of their last level, is a chain of parabolas.
/// This is one of them. It holds from the end of the one before up to its own `end`.
struct Parabola {
  double end = HUGE_VAL;
  /// The cost at `level` is `least + weight * (level - centre)^2`.
  double least = 0;
  double weight = 0;
  double centre = 0;
  /// Where the last stretch starts.
  std::size_t start = 0;

  Parabola until(double level) const { return {level, least, weight, centre, start}; }
  Parabola raised(double cost) const { return {end, least + cost, weight, centre, start}; }
  Parabola pulled_to(double value) const {
    const double gap = value - centre;
    const double share = 1 / (weight + 1);
    return {end, least + weight * share * gap * gap, weight + 1, centre + share * gap, start};
  }
  double lowest_from(double level) const {
    const double gap = std::clamp(centre, level, end) - centre;
    return least + weight * gap * gap;
  }
};

class CostOfLevels {
 public:
  /// Lets a stretch start at `index`, for `cost`, at each level where that is cheaper.
  void offer_cut(std::size_t index, double cost) {
    const Parabola fresh{.least = cost, .start = index};
    rebuild([&](const Parabola& old) {
      if (old.least < cost) {
        const double width = old.weight > 0 ? std::sqrt((cost - old.least) / old.weight) : HUGE_VAL;
        extend(fresh.until(std::min(old.centre - width, old.end)), index);
        extend(old.until(std::min(old.centre + width, old.end)));
      }
      extend(fresh.until(old.end), index);
    });
  }

  void add(double value, double reach) {
    rebuild([&](const Parabola& old) {
      extend(old.raised(reach * reach).until(std::min(value - reach, old.end)));
      extend(old.pulled_to(value).until(std::min(value + reach, old.end)));
      extend(old.raised(reach * reach));
    });
  }

  /// The least cost, and where its last stretch starts.
  std::pair<double, std::size_t> best() const {
    std::pair<double, std::size_t> found{HUGE_VAL, 0};
    double from = -HUGE_VAL;
    for (const Parabola& part : chain_) {
      found = std::min(found, {part.lowest_from(from), part.start});
      from = part.end;
    }
    return found;
  }

 private:
  void rebuild(const auto& replace) {
    chain_.swap(former_);
    chain_.clear();
    std::ranges::for_each(former_, replace);
  }

  /// Unless it holds nowhere. Neighbours that both start at `joining` become one.
  void extend(const Parabola& part, std::size_t joining = 0) {
    if (part.end <= (chain_.empty() ? -HUGE_VAL : chain_.back().end)) {
      return;
    }
    if (joining > 0 && !chain_.empty() && chain_.back().start == joining) {
      chain_.back().end = part.end;
    } else {
      chain_.push_back(part);
    }
  }

  std::vector<Parabola> chain_{Parabola{}};
  std::vector<Parabola> former_;
};

}  // namespace

std::vector<std::size_t> segment(std::span<const double> values, double reach, double penalty) {
  CostOfLevels costs;
  std::vector<std::size_t> last_start;
  last_start.reserve(values.size());
  for (const double value : values) {
    costs.add(value, reach);
    const auto [least, start] = costs.best();
    last_start.push_back(start);
    costs.offer_cut(last_start.size(), least + penalty);
  }
  std::vector<std::size_t> starts;
  for (std::size_t end = values.size(); end > 0 && last_start[end - 1] > 0; end = starts.back()) {
    starts.push_back(last_start[end - 1]);
  }
  std::ranges::reverse(starts);
  return starts;
}

double capped_level(std::span<const double> values, double reach) {
  const double centre = *median(values);
  double sum = 0;
  double count = 0;
  for (const double value : values) {
    if (std::abs(value - centre) <= reach) {
      sum += value - centre;
      ++count;
    }
  }
  return count > 0 ? centre + sum / count : centre;
}

}  // namespace perfgate::stats
