#include "framework/sampling/stragglers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "framework/stats/estimate.hpp"

namespace perfgate {
namespace {

using Ranks = std::span<const RankSummary* const>;

/// Of the window. So long a delay needs little proof that it is steady, and twice as long none.
constexpr double k_long_delay = 0.1;
/// How many ways of cutting a window into steps are tried.
constexpr std::size_t k_step_counts = 10;

double figure_in(const RankSummary& rank, const std::string& metric) {
  const auto found = rank.figures.find(metric);
  return found == rank.figures.end() ? 0 : found->second;
}

/// What is usual for a rank that is not behind, if less is better. Unlike the median, this is still
/// one of those when half of the job is slow. Those of `count` that have no value count as zero.
double lower_quartile(std::vector<double> values, std::size_t count) {
  values.resize(count);
  const auto quartile = values.begin() + std::ssize(values) / 4;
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

/// Whether `leads`, one for each collective, are steady from step to step. Where those begin is not
/// known, so it tries several numbers of equal parts.
bool is_steady_by_steps(std::span<const double> leads, std::size_t candidates) {
  constexpr std::size_t fewest_parts = 3;
  for (std::size_t parts = fewest_parts;
       parts < fewest_parts + k_step_counts && parts <= leads.size(); ++parts) {
    std::vector<double> sums(parts);
    for (std::size_t at = 0; at < leads.size(); ++at) {
      sums[at * parts / leads.size()] += leads[at];
    }
    if (is_steady_lead(sums, candidates)) {
      return true;
    }
  }
  return false;
}

/// What a rank's meetings say of it.
struct Attendance {
  /// For each, how much longer the others were in it on average: for each kind, and then for all.
  std::vector<std::vector<double>> leads;
  /// The sums of what it waited, and of how much longer the first to come did.
  double waited = 0;
  double awaited = 0;
};

Attendance attendance_of(const RankSummary& rank, std::size_t place,
                         const collectives::Alignment& alignment) {
  Attendance attendance{std::vector<std::vector<double>>(rank.kinds.size() + 1)};
  for (std::size_t index = 0; const auto& [kind, time] : rank.collectives) {
    if (const std::uint32_t id = alignment.ranks[place].meeting_of[index++];
        id != collectives::k_alone) {
      const auto& [ranks, shortest, longest, total] = alignment.meetings[id];
      const auto own = static_cast<double>(time.duration().count());
      attendance.waited += own - shortest;
      attendance.awaited += longest - own;
      attendance.leads[kind].push_back((total - own) / (ranks - 1) - own);
      attendance.leads.back().push_back(attendance.leads[kind].back());
    }
  }
  return attendance;
}

/// Whether a delay of `time` is too long to be noise.
bool is_too_long(double time, double wall, const Attendance& attendance) {
  const std::vector<double>& leads = attendance.leads.back();
  // Where chance decides who is last, each rank also waits for the others.
  if (time < k_long_delay * wall || time <= 4 * attendance.waited) {
    return false;
  }
  return time >= 2 * k_long_delay * wall || leads.size() < 3 || is_steady_by_steps(leads, 1);
}

/// The share of its collectives that a summary lists.
double listed_share(const RankSummary& rank) {
  double count = 0;
  for (const CollectiveKind& kind : rank.kinds) {
    count += kind.count;
  }
  return std::min(1.0, static_cast<double>(rank.collectives.size()) / count);
}

/// `time` holds only as far as the rank's meetings bear it out.
Delay delay_in_meetings(const RankSummary& rank, double time, const Attendance& attendance,
                        std::size_t ranks) {
  const double wall = figure_in(rank, "wall_time");
  time = std::min(time, attendance.awaited / listed_share(rank));
  // In a pipeline it may be the last at one kind of collective, and yet the first at another.
  const auto explains_it = [&](const std::vector<double>& leads) {
    return std::accumulate(leads.begin(), leads.end(), 0.0) > time * listed_share(rank) / 4 &&
           is_steady_by_steps(leads, ranks * k_step_counts);
  };
  return {time,
          time > k_least_delay * wall && (is_too_long(time, wall, attendance) ||
                                          std::ranges::any_of(attendance.leads, explains_it))};
}

/// For how long a rank kept having collectives, which is without its start-up.
double stretch_of(const RankSummary& rank) {
  const std::vector<Collective>& all = rank.collectives;
  const auto count = static_cast<double>(all.size());
  const auto between = static_cast<double>((all.back().time.end - all.front().time.end).count());
  return between > 0 ? between * count / (count - 1) / listed_share(rank) : 1;
}

std::vector<Delay> delays_in_collectives(Ranks ranks, const collectives::Alignment& alignment) {
  const auto spared = [&](auto length) {
    return excess_in(ranks, [&](const RankSummary& rank) {
      return rank.collectives.empty() ? std::nullopt
                                      : std::optional(-figure_in(rank, "nccl_time") / length(rank));
    });
  };
  // A window that is cut short has less time in collectives too, but no less of a share.
  const std::vector<double> times = spared([](const RankSummary&) { return 1; });
  const std::vector<double> shares = spared(stretch_of);
  std::vector<Delay> delays(ranks.size());
  for (std::size_t place = 0; place < ranks.size(); ++place) {
    if (const RankSummary& rank = *ranks[place]; times[place] > 0) {
      delays[place] =
          delay_in_meetings(rank, std::min(times[place], shares[place] * stretch_of(rank)),
                            attendance_of(rank, place, alignment), ranks.size());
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
    delays.push_back({time, time >= k_long_delay * figure_in(*ranks[place], "wall_time")});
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

  /// The one or two activities of which `rank` has the most beyond the usual.
  std::string excess_of(const RankSummary& rank, double delay) const {
    std::map<Key, double> excess = times_of(rank);
    std::vector<std::pair<double, std::string_view>> largest;
    for (auto& [key, time] : excess) {
      time -= usual_.at(key);
      // Far more than its delay cannot be what the others waited for, but is start-up or the like.
      if (!key.second && time > delay / 4 && time < 3 * delay) {
        largest.emplace_back(time, key.first);
      }
    }
    std::ranges::sort(largest, std::greater<>());
    largest.resize(std::min<std::size_t>(largest.size(), 2));
    std::string text;
    for (const auto& [time, activity] : largest) {
      const std::string amount = format_value(time, Unit::nanoseconds);
      text += text.empty() ? fmt::format("{} more than they do {}", amount, activity)
                           : fmt::format(", and {} more {}", amount, activity);
      text += detail_of(excess, activity);
    }
    return text;
  }

 private:
  /// An activity and a detail, or without one, all of it.
  using Key = std::pair<std::string_view, std::optional<std::string_view>>;

  static std::string detail_of(const std::map<Key, double>& excess, std::string_view activity) {
    const double whole = excess.at({activity, std::nullopt});
    const auto most = std::ranges::max_element(excess, {}, [&](const auto& entry) {
      const auto& [own, detail] = entry.first;
      return own == activity && detail ? entry.second : 0;
    });
    const std::string_view detail = most->first.second.value_or("");
    return most->second > whole / 2 && !detail.empty() ? fmt::format(", mostly in '{}'", detail)
                                                       : "";
  }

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

bool is_steady_lead(std::span<const double> leads, std::size_t candidates) {
  constexpr double false_alarms = 0.01;
  return leads.size() >= 3 &&
         stats::estimate_mean(leads)->lower(false_alarms / static_cast<double>(candidates)) > 0;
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
