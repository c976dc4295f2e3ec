#include "framework/runner/nodes/figure_join.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "framework/model/parts.hpp"
#include "framework/origins/summary.hpp"
#include "framework/runner/nodes/summary.hpp"
#include "framework/sampling/launch_pace.hpp"
#include "framework/sampling/sample_window.hpp"

namespace perfgate {
namespace {

using Share = FigureJoin::Share;
using Fold = double (*)(std::span<const Share>);

double sum_of_shares(std::span<const Share> shares) {
  return std::transform_reduce(shares.begin(), shares.end(), 0.0, std::plus(),
                               std::mem_fn(&Share::value));
}

double largest_share(std::span<const Share> shares) {
  return std::ranges::max(shares, {}, &Share::value).value;
}

double mean_share(std::span<const Share> shares) {
  double sum = 0;
  double weights = 0;
  for (const Share& share : shares) {
    sum += share.value * share.weight;
    weights += share.weight;
  }
  return sum / weights;
}

/// The processes on one GPU take turns, so their busy times add up.
double idle_together(std::span<const Share> shares) {
  return std::max(0.0, 1 - (static_cast<double>(shares.size()) - sum_of_shares(shares)));
}

/// For a metric that is neither a sum nor a peak over the parts.
struct JoinRule {
  std::string_view metric;
  /// Over the parts that share GPUs, and then over what that gives.
  Fold within_seat;
  Fold across_seats;
};

constexpr auto k_join_rules = std::to_array<JoinRule>({
    {"gpu_idle_fraction", idle_together, mean_share},
    {"peak_gpu_memory", sum_of_shares, largest_share},
    // The driver's readings are of the whole GPU.
    {"gpu_utilization", largest_share, mean_share},
    {"gpu_energy", largest_share, sum_of_shares},
});

double longest_chain(std::vector<Share> shares) {
  std::ranges::sort(shares, {}, [](const Share& share) { return share.tenure.start; });
  // The chain that ends in each part, by when it ends.
  std::multimap<int, double> running;
  double before = 0;
  double longest = 0;
  for (const Share& share : shares) {
    while (!running.empty() && running.begin()->first < share.tenure.start) {
      before = std::max(before, running.extract(running.begin()).mapped());
    }
    running.emplace(share.tenure.end, before + share.value);
    longest = std::max(longest, before + share.value);
  }
  return longest;
}

double fold_by_seat(const std::vector<Share>& shares, Fold within, Fold across) {
  std::map<std::size_t, std::vector<Share>> groups;
  for (const Share& share : shares) {
    groups[share.seat].push_back(share);
  }
  std::vector<Share> folded;
  folded.reserve(groups.size());
  for (const auto& [key, group] : groups) {
    folded.push_back({within(group), group.front().weight});
  }
  return across(folded);
}

double joined_value(const Metric& metric, const std::vector<Share>& shares) {
  if (metric.name == "wall_time") {
    return longest_chain(shares);
  }
  if (metric.name == "step_time") {
    return mean_share(shares);
  }
  if (const auto* rule = std::ranges::find(k_join_rules, metric.name, &JoinRule::metric);
      rule != k_join_rules.end()) {
    return fold_by_seat(shares, rule->within_seat, rule->across_seats);
  }
  return metric.adds_up() || metric.name == "cpu_time" ? sum_of_shares(shares)
                                                       : largest_share(shares);
}

std::vector<Nanos> pooled_lengths(const std::vector<Lengths>& parts) {
  constexpr std::size_t enough = 1'000'000;
  std::size_t total = 0;
  for (const Lengths& part : parts) {
    total += part.count;
  }
  const std::size_t stride = total / enough + 1;
  std::vector<Nanos> all;
  for (const Lengths& part : parts) {
    std::ranges::copy(resampled(part.values, (part.count + stride - 1) / stride),
                      std::back_inserter(all));
  }
  std::ranges::sort(all);
  return all;
}

/// Whether its figures are metrics of a part of the window.
bool is_window_scope(const Subject& subject) {
  const std::optional<Scope> scope = scope_of(subject);
  return scope && scope->kind != Scope::Kind::benchmark && scope->kind != Scope::Kind::figure;
}

}  // namespace

void FigureJoin::add(Part part) {
  const Share share{
      .weight = static_cast<double>(part.gpus.size()),
      .tenure = part.tenure,
      .seat = seats_.try_emplace({part.tenure.start, part.gpus}, seats_.size()).first->second};
  for (auto& [subject, entry] : part.sample.subjects) {
    sample_.subjects[subject].facts.merge(entry.facts);
    if (is_window_scope(subject)) {
      add_scope(subject, entry, part, share);
    } else {
      add_events(subject, entry, part);
    }
  }
  steps_.push_back(std::move(part.steps));
  for (auto& [subject, lengths] : part.occurrences) {
    occurrences_[subject].push_back(std::move(lengths));
  }
  if (part.sample.origins) {
    add_origins(sample_.origins ? *sample_.origins : sample_.origins.emplace(),
                *std::move(part.sample.origins));
  }
}

void FigureJoin::add_scope(const Subject& subject, const Sample::Entry& entry, const Part& part,
                           Share share) {
  std::map<std::string, Figure>& figures = sample_.subjects[subject].figures;
  std::map<std::string, Shares>& by_metric = shares_[subject];
  for (const auto& [name, figure] : entry.figures) {
    Figure& joined = figures.try_emplace(name, figure).first->second;
    Shares& shares = by_metric[name];
    if (figure.value) {
      const auto steps = static_cast<double>(part.steps.count);
      shares.all.push_back({*figure.value,
                            std::max(1.0, name == "step_time" ? steps : share.weight), share.tenure,
                            share.seat});
      continue;
    }
    // Otherwise the part has no such kernel, range or step, and so adds nothing.
    const Activities needs = find_metric(name)->needs;
    if (part.blind_spots.contains(figure.missing) || needs.has(Activity::process) ||
        needs.has(Activity::device_samples)) {
      shares.is_spoilt = true;
      joined = figure;
    }
  }
}

void FigureJoin::add_events(const Subject& subject, const Sample::Entry& entry, const Part& part) {
  // A pause stops a process, which without GPU work counts only if it paused the longest.
  const bool are_summed = if_absent(subject) == IfAbsent::zero &&
                          (subject.kind != subjects::k_pause || !part.gpus.empty());
  std::map<std::string, Figure>& figures = sample_.subjects[subject].figures;
  for (const auto& [quantity, figure] : entry.figures) {
    const auto [known, is_new] = figures.try_emplace(quantity, figure);
    std::optional<double>& value = known->second.value;
    if (is_new || !value || !figure.value) {
      continue;
    }
    if (are_summed && quantity != k_share) {
      *value += *figure.value;
    } else {
      // A part that its peers slowed must not make the hosts seem slow, which excuses a slowdown.
      value = subject.kind == subjects::k_yardstick ? std::min(value, figure.value)
                                                    : std::max(value, figure.value);
    }
  }
}

Sample FigureJoin::finish() && {
  if (steps_.size() > 1) {
    sample_.subjects.erase({subjects::k_yardstick, launch_pace::k_name});
  }
  const Trace blank;
  for (const auto& [subject, by_metric] : shares_) {
    TraceView lengths{.trace = &blank};
    lengths.known_timed_steps = {subject.kind == subjects::k_workload ? pooled_lengths(steps_)
                                                                      : std::vector<Nanos>()};
    lengths.known_occurrences = pooled_lengths(occurrences_[subject]);
    std::size_t holders = 0;
    for (const auto& [name, shares] : by_metric) {
      const Metric& metric = *find_metric(name);
      Figure& figure = sample_.subjects[subject].figures[name];
      if (!metric.tail_of.empty()) {
        figure.value = metric.measure(lengths);
      } else if (!shares.is_spoilt && !shares.all.empty()) {
        figure.value = joined_value(metric, shares.all);
      }
      holders = std::max(holders, shares.all.size());
    }
    if (subject.kind == subjects::k_ranges && holders > 1) {
      sample_.add(parts_with(*scope_of(subject)), k_count, static_cast<double>(holders));
    }
  }
  return std::move(sample_);
}

}  // namespace perfgate
