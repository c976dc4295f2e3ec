#include "framework/sampling/collectives/pairing.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <ranges>

#include "framework/model/nearly_sorted.hpp"

namespace perfgate::collectives {
namespace {

/// By how much even the shortest collective may end apart on two ranks, in nanoseconds.
constexpr double k_least_slack = 50e3;
/// The resolution of the coarsest profiler.
constexpr double k_tick = 1e3;
/// How fast two clocks may run apart. It is the most that NTP slews one by.
constexpr double k_most_drift = 500e-6;

// Evidence is a log-likelihood ratio against ends that have nothing to do with each other. With
// these costs, chance loses evidence on average however dense the peer's collectives are.
constexpr double k_cost_of_pair = 2;
constexpr double k_cost_of_miss = 0.2;
/// What a gap needs that was picked from among a thousand.
constexpr double k_evidence_after_search = 8;

/// How many of the peer's collectives are tried as the counterpart of one.
constexpr std::ptrdiff_t k_most_tries = 256;

/// The collective of a lane that ends nearest to some time.
struct Nearest {
  const Ending* ending = nullptr;
  /// Its end less that time.
  double error = 0;
};

Nearest nearest_in(Lane lane, double time, Finger& finger) {
  auto at = finger.seek(lane, [&](const Ending& one) { return one.time < time; });
  if (at == lane.end() || (at != lane.begin() && time - at[-1].time < at->time - time)) {
    --at;
  }
  return {&*at, at->time - time};
}

/// Ranks leave a collective one after another, but within a part of the time that it moves data.
bool end_together(const Ending& own, const Nearest& other, double drift) {
  return std::abs(other.error) <=
         k_least_slack + drift + std::min(own.length, other.ending->length) / 2;
}

/// Large where the error is small beside the distance to the next candidate.
double closeness(Lane lane, const Nearest& other) {
  const Ending* one = other.ending;
  double spacing = lane.size() == 1 ? one->length : std::numeric_limits<double>::max();
  spacing = one != &lane.front() ? std::min(spacing, one->time - one[-1].time) : spacing;
  spacing = one != &lane.back() ? std::min(spacing, one[1].time - one->time) : spacing;
  return std::log1p(spacing / (2 * (std::abs(other.error) + k_tick)));
}

struct Fit {
  Pairing pairing;
  double closeness = 0;
  double evidence = 0;

  /// Whether it leaves next to nothing out of a lane of that size.
  bool covers(std::size_t size) const { return 10 * pairing.pairs.size() >= 9 * size; }
};

/// Pairs from the time of `start` outwards, following the clocks' drift.
Fit fit_from(Lane own, Lane peer, const ClockGap& start) {
  Fit fit{{start}};
  std::vector<bool> is_taken(peer.size());
  const std::ptrdiff_t first =
      std::ranges::lower_bound(own, start.at, {}, &Ending::time) - own.begin();
  for (const std::ptrdiff_t step : {1, -1}) {
    const auto is_inside = [&](std::ptrdiff_t at) { return at >= 0 && at < std::ssize(own); };
    ClockGap gap = start;
    Finger finger;
    for (std::ptrdiff_t at = step > 0 ? first : first - 1; is_inside(at); at += step) {
      const Ending& one = own[at];
      const Nearest other = nearest_in(peer, one.time + gap.offset, finger);
      const double drift = k_most_drift * std::abs(one.time - gap.at);
      const bool next_is_nearer =
          is_inside(at + step) &&
          std::abs(other.error + one.time - own[at + step].time) < std::abs(other.error);
      if (next_is_nearer || is_taken[other.ending - peer.data()] ||
          !end_together(one, other, drift)) {
        fit.evidence -= k_cost_of_miss;
        continue;
      }
      is_taken[other.ending - peer.data()] = true;
      fit.pairing.pairs.emplace_back(one.index, other.ending->index);
      gap = {one.time, gap.offset + std::clamp(other.error, -drift, drift)};
      // The pair that a gap was taken from says nothing for it.
      if (one.time != start.at) {
        const double weight = closeness(peer, other);
        fit.closeness += weight;
        fit.evidence += weight - k_cost_of_pair;
      }
    }
  }
  return fit;
}

/// How well the collectives 1, 2, 4 and so on places from `anchor` fit. The far ones tell one
/// step or layer of a loop from the next.
double sounding(Lane own, Lane peer, std::ptrdiff_t anchor, double offset,
                std::vector<Finger>& fingers) {
  double sum = 0;
  auto finger = fingers.begin();
  for (std::ptrdiff_t distance = 1; distance < std::ssize(own); distance *= 2) {
    for (const std::ptrdiff_t at : {anchor - distance, anchor + distance}) {
      if (at >= 0 && at < std::ssize(own)) {
        const Nearest other = nearest_in(peer, own[at].time + offset, *finger++);
        const double drift = k_most_drift * std::abs(own[at].time - own[anchor].time);
        sum += end_together(own[at], other, drift) ? closeness(peer, other) : 0;
      }
    }
  }
  return sum;
}

/// The gap at the likeliest counterpart of `anchor`; of equals, the one nearest to `expected`.
std::optional<ClockGap> likeliest_gap(Lane own, Lane peer, std::ptrdiff_t anchor, double expected,
                                      double reach) {
  const double time = own[anchor].time;
  const std::ptrdiff_t middle =
      std::ranges::lower_bound(peer, time + expected, {}, &Ending::time) - peer.begin();
  std::vector<Finger> fingers(2 * std::bit_width(own.size()));
  std::optional<ClockGap> best;
  std::pair<double, double> best_merit;
  for (std::ptrdiff_t at = std::max<std::ptrdiff_t>(0, middle - k_most_tries / 2);
       at < std::min(std::ssize(peer), middle + k_most_tries / 2); ++at) {
    const double offset = peer[at].time - time;
    if (const double surprise = std::abs(offset - expected); surprise <= reach) {
      const std::pair merit(sounding(own, peer, anchor, offset, fingers), -surprise);
      if (!best || merit > best_merit) {
        best = {time, offset};
        best_merit = merit;
      }
    }
  }
  return best;
}

/// Where to start from: after the longest pause, which is the least like any other place; in the
/// middle, which is the least likely to be cut off; and then anywhere, in case those were lost.
std::vector<std::ptrdiff_t> anchors_in(Lane own) {
  const std::ptrdiff_t size = std::ssize(own);
  const auto pause = [&](std::ptrdiff_t at) {
    return at > 0 ? own[at].time - own[at - 1].time : 0;
  };
  std::vector anchors{std::ranges::max(std::views::iota(std::ptrdiff_t{0}, size), {}, pause),
                      size / 2};
  const std::ptrdiff_t stride = size <= 16 ? 1 : size / 4;
  for (std::ptrdiff_t at = stride / 2; at < size; at += stride) {
    anchors.push_back(at);
  }
  return anchors;
}

}  // namespace

std::optional<Pairing> pair_at(Lane own, Lane peer, const ClockGap& gap) {
  if (own.empty() || peer.empty()) {
    return std::nullopt;
  }
  Fit fit = fit_from(own, peer, gap);
  return fit.evidence > 0 || fit.covers(own.size()) ? std::optional(std::move(fit.pairing))
                                                    : std::nullopt;
}

std::optional<Pairing> find_pairing(Lane own, Lane peer, double expected, double reach) {
  if (own.empty() || peer.empty()) {
    return std::nullopt;
  }
  std::optional<Fit> best;
  for (int tried = 0; const std::ptrdiff_t anchor : anchors_in(own)) {
    if (const std::optional<ClockGap> gap = likeliest_gap(own, peer, anchor, expected, reach)) {
      Fit fit = fit_from(own, peer, *gap);
      if (!best || fit.closeness > best->closeness) {
        best = std::move(fit);
      }
    }
    if (++tried >= 2 && best && best->covers(std::min(own.size(), peer.size()))) {
      break;
    }
  }
  const bool is_sure = best && (best->evidence > k_evidence_after_search ||
                                best->covers(std::max(own.size(), peer.size())));
  return is_sure ? std::optional(std::move(best->pairing)) : std::nullopt;
}

}  // namespace perfgate::collectives
