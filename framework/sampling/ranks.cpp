#include "framework/sampling/ranks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "framework/metrics/metric.hpp"
#include "framework/sampling/collectives/waits.hpp"
#include "framework/sampling/rank_summary.hpp"
#include "framework/sampling/stragglers.hpp"

namespace perfgate {
namespace {

using collectives::Split;

/// Of the time in NCCL kernels. If more is unmatched, a slowdown could hide in it.
constexpr double k_most_unmatched = 0.1;

constexpr std::array k_split_metrics{std::pair("nccl_wait_time", &Split::waiting),
                                     std::pair("nccl_transfer_time", &Split::moving)};

Sample::Entry entry_of(const RankSummary& rank, const Split& split, const Delay& delay) {
  Sample::Entry entry;
  for (const auto& [metric, value] : rank.figures) {
    entry.figures[metric].value = value;
  }
  for (const auto& [metric, part] : k_split_metrics) {
    if (split.total() > split.unmatched) {
      entry.figures[metric].value = split.*part;
    }
  }
  if (!rank.kinds.empty()) {
    entry.figures[k_unmatched].value = split.unmatched;
  }
  entry.figures[k_delay].value = std::round(delay.time);
  entry.figures[k_is_late].value = delay.is_clear ? 1 : 0;
  entry.facts = {{k_host, rank.host}, {k_doing, delay.doing}};
  std::erase_if(entry.facts, [](const auto& fact) { return fact.second.empty(); });
  return entry;
}

void keep_largest(Sample::Entry& slowest, const Sample::Entry& rank) {
  for (const auto& [quantity, figure] : rank.figures) {
    if (std::ranges::count(k_rank_metrics, quantity) > 0) {
      std::optional<double>& most = slowest.figures[quantity].value;
      most = std::max(most, figure.value);
    }
  }
}

/// `value` as a figure that a budget can rely on, given the split of the whole job.
Figure vouched_for(std::optional<double> value, const Split& job) {
  if (job.total() == 0) {
    return {.missing = std::string(find_metric("nccl_wait_time")->lacking)};
  }
  if (const double share = job.unmatched / job.total(); share > k_most_unmatched) {
    return {.missing = fmt::format(
                "{:.0f}% of the time in NCCL kernels has no counterpart on another rank; record "
                "every rank, over the same steps",
                100 * share)};
  }
  return {.value = value,
          .remark = job.extrapolated ? "extrapolated from the collectives that were aligned" : ""};
}

}  // namespace

void sample_ranks(Sample& sample, std::span<const RankSummary> ranks) {
  if (ranks.size() < 2) {
    return;
  }
  std::vector<const RankSummary*> sorted;
  std::ranges::transform(ranks, std::back_inserter(sorted), [](const auto& one) { return &one; });
  std::ranges::stable_sort(sorted, {}, [](const RankSummary* one) {
    return std::tie(one->seat.rank, one->host, one->seat.device);
  });
  const collectives::Alignment alignment = collectives::align(sorted);
  const std::vector<Delay> delays = find_delays(sorted, alignment);

  std::erase_if(sample.subjects,
                [](const auto& entry) { return entry.first.kind == subjects::k_rank; });
  Sample::Entry slowest;
  Split job;
  std::optional<Seat> last;
  for (std::size_t place = 0; place < sorted.size(); ++place) {
    const RankSummary& rank = *sorted[place];
    const Split split = collectives::split_of(rank, place, alignment);
    job = {job.waiting + split.waiting, job.moving + split.moving, job.unmatched + split.unmatched,
           job.extrapolated || split.extrapolated};
    last = last ? std::max(rank.seat, Seat{last->rank, last->device + 1}) : rank.seat;
    keep_largest(slowest,
                 sample.subjects[subject_of(*last)] = entry_of(rank, split, delays[place]));
  }
  for (const auto& [metric, part] : k_split_metrics) {
    if (slowest.figures.contains("nccl_time")) {
      sample.subjects[{subjects::k_workload}].figures[metric] = vouched_for(job.*part, job);
      slowest.figures[metric] = vouched_for(slowest.figures[metric].value, job);
    }
  }
  sample.subjects[{subjects::k_slowest_rank}] = std::move(slowest);
}

void sample_ranks(Sample& sample, const TraceView& window) {
  const Trace& trace = *window.trace;
  if (trace.world_size > 1) {
    sample.subjects[{subjects::k_job}].facts = {{"size", std::to_string(trace.world_size)},
                                                {"missing", missing_ranks(trace)}};
  }
  if (has_several_seats(trace)) {
    sample_ranks(sample, summarise_ranks(window));
  }
}

std::string missing_ranks(const Trace& trace) {
  std::set<std::optional<int>> present;
  for (const Process& process : trace.processes) {
    present.insert(process.rank);
  }
  std::vector<int> missing;
  std::ranges::copy_if(std::views::iota(0, trace.world_size), std::back_inserter(missing),
                       [&](int rank) { return !present.contains(rank); });
  return missing.empty() ? "" : ranks_text(missing);
}

}  // namespace perfgate
