#include "framework/sampling/collectives/pairing.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <ranges>

#include "framework/model/nearly_sorted.hpp"
#include "framework/stats/summary.hpp"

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

/// Follows the gap between two clocks from one pair to the next.
class GapTracker {
 public:
  explicit GapTracker(const ClockGap& start) : start_(start), last_(start) {}

  /// `time` on the other clock.
  double convert(double time) const { return time + last_.offset + rate_ * (time - last_.at); }

  /// Whether the two end together, which then corrects the gap. Ranks leave a collective one after
  /// another, but within a part of the time that it moves data.
  bool accept(const Ending& own, const Nearest& other) {
    const double drift = k_most_drift * std::abs(own.time - last_.at);
    if (std::abs(other.error) >
        k_least_slack + drift + std::min(own.length, other.ending->length) / 2) {
      return false;
    }
    last_ = {own.time, convert(own.time) - own.time + std::clamp(other.error, -drift, drift)};
    if (last_.at != start_.at) {
      rate_ = std::clamp((last_.offset - start_.offset) / (last_.at - start_.at), -k_most_drift,
                         k_most_drift);
    }
    return true;
  }

 private:
  ClockGap start_;
  ClockGap last_;
  double rate_ = 0;
};

/// From one of `lane` to the end of its nearer neighbour.
double spacing_at(Lane lane, const Ending* one) {
  double spacing = lane.size() == 1 ? one->length : std::numeric_limits<double>::max();
  spacing = one != &lane.front() ? std::min(spacing, one->time - one[-1].time) : spacing;
  return one != &lane.back() ? std::min(spacing, one[1].time - one->time) : spacing;
}

/// Far above one where the error is small beside the distance to the next candidate.
double odds_of(double error, double spacing) {
  return 1 + spacing / (2 * (std::abs(error) + k_tick));
}

struct Fit {
  ClockGap gap;
  std::vector<std::pair<const Ending*, Nearest>> pairs;
  double closeness = 0;
  double evidence = 0;

  /// Whether it leaves next to nothing out of a lane of that size.
  bool covers(std::size_t size) const { return 10 * pairs.size() >= 9 * size; }
};

Pairing pairing_of(const Fit& fit) {
  constexpr std::size_t fewest_to_tell = 4;
  constexpr double starts_per_end = 5;
  Pairing pairing{fit.gap};
  double ends = 0;
  double starts = 0;
  std::optional<double> last;
  for (const auto& [own, other] : fit.pairs) {
    pairing.pairs.emplace_back(own->index, other.ending->index);
    ends += std::abs(other.error);
    const double lead = own->length - other.ending->length;
    starts += std::abs(lead - std::exchange(last, lead).value_or(lead));
  }
  pairing.looseness = fit.pairs.size() < fewest_to_tell
                          ? std::numeric_limits<double>::infinity()
                          : k_tick + ends / static_cast<double>(fit.pairs.size());
  pairing.is_tight = fit.pairs.size() >= fewest_to_tell &&
                     (starts_per_end * ends < starts || pairing.looseness < 2 * k_tick);
  return pairing;
}

/// Pairs from the time of `start` outwards.
Fit fit_from(Lane own, Lane peer, const ClockGap& start) {
  Fit fit{start};
  std::vector<bool> is_taken(peer.size());
  const std::ptrdiff_t first =
      std::ranges::lower_bound(own, start.at, {}, &Ending::time) - own.begin();
  for (const std::ptrdiff_t step : {1, -1}) {
    const auto is_inside = [&](std::ptrdiff_t at) { return at >= 0 && at < std::ssize(own); };
    GapTracker gap(start);
    Finger finger;
    for (std::ptrdiff_t at = step > 0 ? first : first - 1; is_inside(at); at += step) {
      const Ending& one = own[at];
      const Nearest other = nearest_in(peer, gap.convert(one.time), finger);
      const bool next_is_nearer =
          is_inside(at + step) &&
          std::abs(other.error + one.time - own[at + step].time) < std::abs(other.error);
      if (next_is_nearer || is_taken[other.ending - peer.data()] || !gap.accept(one, other)) {
        fit.evidence -= k_cost_of_miss;
        continue;
      }
      is_taken[other.ending - peer.data()] = true;
      fit.pairs.emplace_back(&one, other);
      // The pair that a gap was taken from says nothing for it.
      if (one.time != start.at) {
        const double weight =
            std::log(static_cast<float>(odds_of(other.error, spacing_at(peer, other.ending))));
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
  const double spacing = (peer.back().time - peer.front().time) / static_cast<double>(peer.size());
  GapTracker gap({own[anchor].time, offset});
  double odds = 1;
  auto finger = fingers.begin();
  for (std::ptrdiff_t distance = 1; distance < std::ssize(own); distance *= 2) {
    for (const std::ptrdiff_t at : {anchor - distance, anchor + distance}) {
      if (at >= 0 && at < std::ssize(own)) {
        const Nearest other = nearest_in(peer, gap.convert(own[at].time), *finger++);
        odds *= gap.accept(own[at], other) ? odds_of(other.error, spacing) : 1;
      }
    }
  }
  return odds;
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

/// `best`, unless the gap nearest to `expected` fits as well but for chance. A loop that repeats
/// exactly fits any whole number of steps away too.
Fit or_expected(Fit best, Lane own, Lane peer, double expected) {
  const double time = own[own.size() / 2].time;
  Finger finger;
  Fit near =
      fit_from(own, peer, {time, nearest_in(peer, time + expected, finger).ending->time - time});
  const double chance =
      std::min(2 * std::sqrt(static_cast<double>(best.pairs.size())), best.closeness / 20);
  return near.pairs.size() > best.pairs.size() && near.closeness + chance > best.closeness
             ? std::move(near)
             : std::move(best);
}

/// The Nth with the Nth, if nearly each is then nearer to its counterpart than to any other. Ranks
/// that share a GPU leave a collective whole time slices apart.
std::optional<Fit> fit_in_order(Lane own, Lane peer) {
  if (own.size() != peer.size()) {
    return std::nullopt;
  }
  std::vector<double> offsets(own.size());
  std::ranges::transform(peer, own, offsets.begin(), std::minus<>(), &Ending::time, &Ending::time);
  Fit fit{{own[own.size() / 2].time, *stats::median(offsets)}};
  std::size_t astray = 0;
  for (std::size_t at = 0; at < own.size(); ++at) {
    const double error = offsets[at] - fit.gap.offset;
    fit.pairs.emplace_back(&own[at], Nearest{&peer[at], error});
    astray += std::abs(error) > spacing_at(peer, &peer[at]) / 2 ? 1 : 0;
  }
  return 10 * astray <= own.size() ? std::optional(std::move(fit)) : std::nullopt;
}

/// `fit`, or if it has left some out and most of it goes by their order anyway, all in that order.
Fit completed(Fit fit, Lane own, Lane peer) {
  const auto in_order = static_cast<std::size_t>(std::ranges::count_if(fit.pairs, [&](auto& pair) {
    return pair.first - own.data() == pair.second.ending - peer.data();
  }));
  std::optional<Fit> whole = fit.pairs.size() < own.size() && 2 * in_order > fit.pairs.size()
                                 ? fit_in_order(own, peer)
                                 : std::nullopt;
  return whole ? *std::move(whole) : std::move(fit);
}

}  // namespace

std::optional<Pairing> pair_at(Lane own, Lane peer, const ClockGap& gap) {
  if (own.empty() || peer.empty()) {
    return std::nullopt;
  }
  Fit fit = fit_from(own, peer, gap);
  return fit.evidence > 0 || fit.covers(own.size())
             ? std::optional(pairing_of(completed(std::move(fit), own, peer)))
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
  if (best && best->evidence > k_evidence_after_search) {
    return pairing_of(completed(or_expected(*std::move(best), own, peer, expected), own, peer));
  }
  best = fit_in_order(own, peer);
  return best && std::abs(best->gap.offset - expected) <= reach ? std::optional(pairing_of(*best))
                                                                : std::nullopt;
}

}  // namespace perfgate::collectives
