#include "framework/sampling/stragglers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "framework/stats/estimate.hpp"

namespace perfgate {
namespace {

using Ranks = std::span<const RankSummary* const>;

/// Of the window. With too few events to show their noise, a delay must be this long.
constexpr double k_clear_if_rare = 0.1;
/// However uneven its parts, such a delay did hold the others up.
constexpr double k_clear_anyway = 0.25;

double figure_in(const RankSummary& rank, const std::string& metric) {
  const auto found = rank.figures.find(metric);
  return found == rank.figures.end() ? 0 : found->second;
}

/// What is usual for a rank that is not behind, if less is better. Unlike the median, this is still
/// one of those when half of the job is slow. Those of `count` that have no value count as zero.
double lower_quartile(std::vector<double> values, std::size_t count) {
  values.resize(count);
  const auto quartile = values.begin() + (std::ssize(values) - 1) / 4;
  std::ranges::nth_element(values, quartile);
  return *quartile;
}

/// By how much each rank exceeds what is usual. It is zero for one that has no `value`.
template <typename Value>
std::vector<double> excess_in(Ranks ranks, Value value) {
  std::vector<double> known;
  for (const RankSummary* rank : ranks) {
    if (const std::optional<double> own = value(*rank)) {
      known.push_back(*own);
    }
  }
  const double usual = known.empty() ? 0 : lower_quartile(known, known.size());
  std::vector<double> excess;
  for (const RankSummary* rank : ranks) {
    excess.push_back(std::max(0.0, value(*rank).value_or(usual) - usual));
  }
  return excess;
}

/// `time` is only as true as the rank's meetings bear it out.
Delay delay_in_meetings(const RankSummary& rank, double time, std::size_t place,
                        const collectives::Alignment& alignment) {
  std::vector<double> leads;
  double awaited = 0;
  double largest = 0;
  for (std::size_t index = 0; const std::uint32_t id : alignment.ranks[place].meeting_of) {
    const auto own = static_cast<double>(rank.collectives[index++].time.duration().count());
    if (id != collectives::k_alone) {
      const collectives::Meeting& meeting = alignment.meetings[id];
      awaited += meeting.longest - own;
      leads.push_back((meeting.total - own) / (meeting.ranks - 1) - own);
      largest = std::max(largest, std::abs(leads.back()));
    }
  }
  double count = 0;
  for (const CollectiveKind& kind : rank.kinds) {
    count += kind.count;
  }
  time = std::min(time, awaited * count / static_cast<double>(rank.collectives.size()));
  // Most collectives follow straight on another, and so say nothing of who was late.
  std::erase_if(leads, [&](double lead) { return std::abs(lead) < largest / 4; });
  const double enough = leads.size() < 3 ? k_clear_if_rare : k_clear_anyway;
  return {time, time >= enough * figure_in(rank, "wall_time") ||
                    is_steady_lead(leads, alignment.ranks.size())};
}

std::vector<Delay> delays_in_collectives(Ranks ranks, const collectives::Alignment& alignment) {
  // As a share, since windows may be cut differently.
  const std::vector<double> shares = excess_in(ranks, [](const RankSummary& rank) {
    const double wall = figure_in(rank, "wall_time");
    return rank.collectives.empty() || wall <= 0
               ? std::nullopt
               : std::optional(-figure_in(rank, "nccl_time") / wall);
  });
  std::vector<Delay> delays(ranks.size());
  for (std::size_t place = 0; place < ranks.size(); ++place) {
    if (const RankSummary& rank = *ranks[place]; shares[place] > 0) {
      delays[place] =
          delay_in_meetings(rank, shares[place] * figure_in(rank, "wall_time"), place, alignment);
    }
  }
  return delays;
}

std::vector<Delay> delays_in_own_time(Ranks ranks) {
  const std::vector<double> longer = excess_in(
      ranks, [](const RankSummary& rank) { return std::optional(figure_in(rank, "wall_time")); });
  const std::vector<double> busier = excess_in(ranks, [](const RankSummary& rank) {
    return std::optional(figure_in(rank, "compute_time") + figure_in(rank, "data_wait_time"));
  });
  std::vector<Delay> delays;
  for (std::size_t place = 0; place < ranks.size(); ++place) {
    const double time = std::max(longer[place], busier[place]);
    delays.push_back({time, time >= k_clear_if_rare * figure_in(*ranks[place], "wall_time")});
  }
  return delays;
}

/// What ranks usually spend on each activity, and on each detail of it.
class Habits {
 public:
  explicit Habits(Ranks ranks) {
    std::map<Key, std::vector<double>> times;
    for (const RankSummary* rank : ranks) {
      for (const auto& [key, time] : times_of(*rank)) {
        times[key].push_back(time);
      }
    }
    for (auto& [key, all] : times) {
      // What many ranks never do, such as a range of their own, is usually not done.
      usual_[key] =
          2 * all.size() < ranks.size() ? 0 : lower_quartile(std::move(all), ranks.size());
    }
  }

  /// The activity that `rank` has the most of beyond the usual, if that is much of its `delay`.
  std::string excess_of(const RankSummary& rank, double delay) const {
    std::map<Key, double> excess = times_of(rank);
    std::pair<double, std::string_view> most;
    for (auto& [key, time] : excess) {
      time -= usual_.at(key);
      most = key.second ? most : std::max(most, {time, key.first});
    }
    if (most.first < delay / 4) {
      return "";
    }
    std::string_view detail;
    for (const auto& [key, time] : excess) {
      detail =
          key.first == most.second && key.second && time > most.first / 2 ? *key.second : detail;
    }
    return fmt::format("{} more than they do {}{}", format_value(most.first, Unit::nanoseconds),
                       most.second, detail.empty() ? "" : fmt::format(", mostly in '{}'", detail));
  }

 private:
  /// An activity and a detail, or without one, all of it.
  using Key = std::pair<std::string_view, std::optional<std::string_view>>;

  static std::map<Key, double> times_of(const RankSummary& rank) {
    std::map<Key, double> times;
    for (const auto& [activity, detail, time] : rank.doings) {
      times[{activity, detail}] += static_cast<double>(time.count());
      times[{activity, std::nullopt}] += static_cast<double>(time.count());
    }
    return times;
  }

  std::map<Key, double> usual_;
};

}  // namespace

bool is_steady_lead(std::span<const double> leads, std::size_t ranks) {
  constexpr double false_alarms = 0.005;
  return leads.size() >= 3 &&
         stats::estimate_mean(leads)->lower(false_alarms / static_cast<double>(ranks)) > 0;
}

std::vector<Delay> find_delays(Ranks ranks, const collectives::Alignment& alignment) {
  const auto communicates = [](const RankSummary* rank) { return !rank->collectives.empty(); };
  std::vector<Delay> delays = std::ranges::any_of(ranks, communicates)
                                  ? delays_in_collectives(ranks, alignment)
                                  : delays_in_own_time(ranks);
  const Habits habits(ranks);
  for (std::size_t place = 0; Delay & delay : delays) {
    const RankSummary& rank = *ranks[place++];
    const bool matters = delay.time > k_least_delay * figure_in(rank, "wall_time");
    delay.is_clear &= matters;
    delay.doing = matters ? habits.excess_of(rank, delay.time) : "";
  }
  return delays;
}

}  // namespace perfgate
