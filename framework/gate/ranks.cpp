#include "framework/gate/ranks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/sampling/slowest_ranks.hpp"
#include "framework/stats/outliers.hpp"

namespace perfgate {
namespace {

std::map<std::string, double> typical_figures(const Record* rank) {
  std::map<std::string, double> figures;
  const auto add = [&](std::string_view quantity) {
    if (rank != nullptr && !rank->samples(quantity).empty()) {
      figures.emplace(quantity, stats::typical(rank->samples(quantity)));
    }
  };
  std::ranges::for_each(k_rank_metrics, add);
  add(k_unmatched);
  return figures;
}

}  // namespace

void compare_ranks(WorkloadReport& report, const Diff& diff) {
  const SlowestRanks slowest = find_slowest_ranks(diff.current).value_or(SlowestRanks{});
  for (const Pair& pair : diff.pairs(subjects::k_rank)) {
    if (pair.current == nullptr) {
      continue;
    }
    RankChange rank{.seat = seat_of(pair.subject()),
                    .baseline = typical_figures(pair.baseline),
                    .current = typical_figures(pair.current),
                    .host = pair.current->fact(k_host)};
    if (std::ranges::binary_search(slowest.seats, rank.seat)) {
      rank.slowest = true;
      rank.delay = stats::typical(pair.current->samples(k_delay));
      rank.doing = pair.current->fact(k_doing);
    }
    report.ranks.push_back(std::move(rank));
  }
  std::ranges::sort(report.ranks, {}, &RankChange::seat);
  std::ranges::move(notes_on_ranks(diff.current), std::back_inserter(report.notes));
}

std::string why_other_ranks(const Measurement& baseline, const Measurement& current) {
  const Record* before = baseline.find({subjects::k_job});
  const Record* after = current.find({subjects::k_job});
  // One rank's file may well be compared with another's.
  const bool has_sums =
      !baseline.all(subjects::k_rank).empty() || !current.all(subjects::k_rank).empty();
  if (!has_sums || before == nullptr || after == nullptr || before->facts == after->facts ||
      before->fact("size") != after->fact("size")) {
    return "";
  }
  const auto missing = [](const Record* job) {
    return job->fact("missing").empty() ? "no rank" : job->fact("missing");
  };
  return fmt::format("this side lacks {}, and the baseline lacks {}; give both the same ranks",
                     missing(after), missing(before));
}

}  // namespace perfgate
