#include "framework/diagnosis/evidence.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "framework/base/text.hpp"

namespace perfgate::diagnosis {

Query idle_while(std::initializer_list<IdleCause> causes) {
  Query query{.kind = Tally::Kind::idle, .whats = {}};
  for (const IdleCause cause : causes) {
    query.whats.push_back(k_idle_cause_names.of(cause));
  }
  return query;
}

Query calls_to(std::string_view purpose) {
  return {Tally::Kind::call, {purpose}, &Tally::counts};
}

bool KernelMove::is_steady() const {
  return pair.on_both_sides() && std::abs(count.change()) <= 0.05 * count.before;
}

double KernelMove::slowdown() const {
  if (is_steady()) {
    return time.rise();
  }
  // Launches that came or went may differ in size from the rest, so only a large excess counts, and
  // none where most of them are new.
  const double expected = count.before > 0 ? time.before * count.after / count.before : time.after;
  const bool comparable = time.rise() > 0 && count.after <= 2 * count.before;
  return comparable && time.after > 1.2 * expected ? time.after - expected : 0;
}

Evidence::Evidence(const Run& baseline, const Run& current, const WorkloadReport& report)
    : baseline_(&baseline), current_(&current), report_(&report) {
  for (const Tally& tally : baseline.tallies) {
    by_range_[tally.range].front().push_back(&tally);
  }
  for (const Tally& tally : current.tallies) {
    by_range_[tally.range].back().push_back(&tally);
  }
  idle_ = sum({Tally::Kind::idle});
  const Delta work = metric(has_gpu() ? "gpu_busy_time" : "wall_time");
  length_before_ = work.before + idle_.before;
  added_time_ = work.change() + idle_.change();
  follow_kernels();
}

Delta Evidence::metric(std::string_view name) const {
  const Series* before = find_series(*baseline_, name);
  const Series* after = find_series(*current_, name);
  return before != nullptr && after != nullptr
             ? Delta(before->samples, after->samples, find_metric(name)->noise)
             : Delta();
}

Delta Evidence::sum(const Query& query) const {
  return sum_where(query, nullptr);
}

Delta Evidence::sum(const Query& query, const std::string& range) const {
  return sum_where(query, &range);
}

std::string Evidence::where(const Query& query) const {
  const double gained = sum(query).change();
  std::string best;
  double most = gained / 2;
  for (const std::string& range : ranges()) {
    if (const double own = sum(query, range).change(); gained > 0 && own > most) {
      best = range;
      most = own;
    }
  }
  // Whatever happens in the window happens in its own range.
  return current_->window == "nvtx:" + best ? "" : best;
}

std::vector<std::string> Evidence::ranges() const {
  std::vector<std::string> names;
  names.reserve(by_range_.size());
  for (const auto& [name, tallies] : by_range_) {
    names.emplace_back(name);
  }
  return names;
}

double Evidence::added_host_idle() const {
  using enum IdleCause;
  return sum(idle_while({sync, launch, os, host})).rise();
}

double Evidence::caused_by_blocking(std::vector<std::string_view> purposes, double idle) const {
  constexpr double cost_of_waking = 100e3;
  Query calls{Tally::Kind::call, std::move(purposes)};
  const double blocked = sum(calls).change();
  calls.figure = &Tally::counts;
  return std::min(idle, std::max(0.0, blocked) + cost_of_waking * sum(calls).rise());
}

Delta Evidence::sum_where(const Query& query, const std::string* range) const {
  const auto [first, last] = range != nullptr ? by_range_.equal_range(*range)
                                              : std::pair(by_range_.begin(), by_range_.end());
  std::array sums{std::vector<double>(baseline_->runs), std::vector<double>(current_->runs)};
  for (auto entry = first; entry != last; ++entry) {
    for (const std::size_t side : {0, 1}) {
      for (const Tally* tally : entry->second.at(side)) {
        const auto matches = [&](std::string_view glob) { return glob_match(glob, tally->what); };
        if (tally->kind == query.kind && std::ranges::any_of(query.whats, matches)) {
          std::vector<double>& sum = sums.at(side);
          std::ranges::transform(sum, tally->*query.figure, sum.begin(), std::plus<>());
        }
      }
    }
  }
  // What a side did not watch for is not zero.
  const auto watched = [&](std::string_view witness) {
    return has_samples(*baseline_, witness) && has_samples(*current_, witness);
  };
  const bool known = query.kind == Tally::Kind::range ||
                     watched(query.kind == Tally::Kind::call ? "sync_count" : "memcpy_count");
  const bool counts_events = query.kind == Tally::Kind::call || query.kind == Tally::Kind::copy;
  const Noise noise = counts_events && query.figure != &Tally::times ? Noise::exact : Noise::host;
  return known ? Delta(sums.front(), sums.back(), noise) : Delta();
}

void Evidence::follow_kernels() {
  if (!has_samples(*baseline_, "kernel_time") || !has_samples(*current_, "kernel_time")) {
    return;
  }
  const KernelSummary none_before{.times = std::vector<double>(baseline_->runs),
                                  .counts = std::vector<double>(baseline_->runs)};
  const KernelSummary none_after{.times = std::vector<double>(current_->runs),
                                 .counts = std::vector<double>(current_->runs)};
  for (const KernelPair& pair : pair_kernels(*baseline_, *current_)) {
    const KernelSummary& before = pair.baseline != nullptr ? *pair.baseline : none_before;
    const KernelSummary& after = pair.current != nullptr ? *pair.current : none_after;
    kernels_.push_back({pair,
                        {before.times, after.times, Noise::device},
                        {before.counts, after.counts, Noise::exact}});
  }
  std::ranges::stable_sort(kernels_, std::greater<>(),
                           [](const KernelMove& move) { return std::abs(move.time.change()); });
  for (const KernelMove& move : kernels_) {
    if (!move.is_steady() && move.count.is_clear) {
      const double sign = move.count.change() > 0 ? 1 : -1;
      KernelGroup& group = sign > 0 ? arrived_ : left_;
      group.time += sign * (move.time.change() - move.slowdown());
      group.launches += sign * move.count.change();
      group.members.push_back(&move);
    }
  }
}

}  // namespace perfgate::diagnosis
