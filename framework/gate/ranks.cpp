#include "framework/gate/ranks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "framework/stats/outliers.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

/// A smaller share of the window says nothing about who waits for whom.
constexpr double k_telling_lead = 0.02;

std::map<std::string, double> typical_figures(const Record* rank) {
  std::map<std::string, double> figures;
  for (const std::string_view metric : k_rank_metrics) {
    if (rank != nullptr && !rank->samples(metric).empty()) {
      figures.emplace(metric, stats::typical(rank->samples(metric)));
    }
  }
  return figures;
}

double figure_of(const RankChange& rank, const char* metric) {
  const auto found = rank.current.find(metric);
  return found == rank.current.end() ? 0 : found->second;
}

/// One way to tell which rank is behind.
struct Sign {
  /// With its own time and the others' to fill in.
  std::string_view sentence;
  double (*time)(const RankChange&);
  /// 1 if the slowest has the most of that time, and -1 if it has the least.
  double direction = 1;
};

/// Ranks that work in step all take equally long, and the slowest is the one that waits the least.
constexpr std::array k_signs{
    Sign{"it spends {} in NCCL kernels, where the others wait for it for {}",
         [](const RankChange& rank) { return figure_of(rank, "nccl_time"); }, -1},
    Sign{"it takes {}, and the others {}",
         [](const RankChange& rank) { return figure_of(rank, "wall_time"); }},
    Sign{"it spends {} in kernels and waiting for data, and the others {}",
         [](const RankChange& rank) {
           return figure_of(rank, "kernel_time") - figure_of(rank, "nccl_time") +
                  figure_of(rank, "data_wait_time");
         }},
};

double median_of_others(const std::vector<RankChange>& ranks, const RankChange& one,
                        const Sign& sign) {
  std::vector<double> times;
  for (const RankChange& rank : ranks) {
    if (&rank != &one && sign.time(rank) > 0) {
      times.push_back(sign.time(rank));
    }
  }
  return stats::median(times).value_or(0);
}

std::string mark_slowest(std::vector<RankChange>& ranks) {
  const auto show = [](double time) { return format_value(time, Unit::nanoseconds); };
  for (const Sign& sign : k_signs) {
    // A process that takes no part in the collectives holds none of them up.
    RankChange& last = *std::ranges::max_element(ranks, {}, [&](const RankChange& rank) {
      return std::pair(sign.time(rank) > 0, sign.direction * sign.time(rank));
    });
    const double own = sign.time(last);
    const double others = median_of_others(ranks, last, sign);
    const bool telling =
        sign.direction * (own - others) > k_telling_lead * figure_of(last, "wall_time");
    if (telling || &sign == &k_signs.back()) {
      last.slowest = true;
      return fmt::format("The slowest is {}{}: {}.", to_string(last.seat),
                         telling ? "" : ", by little",
                         fmt::format(fmt::runtime(sign.sentence), show(own), show(others)));
    }
  }
  return "";
}

}  // namespace

void compare_ranks(WorkloadReport& report, const Diff& diff) {
  for (const Pair& rank : diff.pairs(subjects::k_rank)) {
    if (rank.current != nullptr) {
      report.ranks.push_back(
          {seat_of(rank.subject()), typical_figures(rank.baseline), typical_figures(rank.current)});
    }
  }
  std::ranges::sort(report.ranks, {}, &RankChange::seat);
  if (report.ranks.size() > 1) {
    report.notes.push_back(mark_slowest(report.ranks));
  }
}

}  // namespace perfgate
