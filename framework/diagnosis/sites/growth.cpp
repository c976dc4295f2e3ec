#include "framework/diagnosis/sites/growth.hpp"

#include <algorithm>
#include <cmath>

#include "framework/origins/costs.hpp"

namespace perfgate::diagnosis {
namespace {

/// Rough nanoseconds, which only weigh a count against bytes or time.
constexpr double k_weight_of_call = 10e3;
constexpr double k_weight_of_byte = 0.05;

/// What a line's GPU time or count moves by in unchanged code.
constexpr double k_least_exact_rise = 0.01;

/// What a line's host time must rise by: as a fraction, and in standard deviations.
struct Margin {
  double rise;
  double score;
};
constexpr Margin k_margin_near_change{0.2, 2};
constexpr Margin k_margin_elsewhere{0.5, 3};
/// The rest of a program shows how fast the machine was if it has this share of the running time.
constexpr double k_least_witness = 0.15;
/// Without that, a machine is taken to be no more than this much slower.
constexpr double k_slowest_machine = 1.6;
/// A line with so many samples on one side does not have none on the other by chance.
constexpr double k_samples_beyond_chance = 10;

bool is_near_change(const PathPair& path, const Origins& current) {
  return std::ranges::any_of(path.stacks.front()->lines, [&](std::uint32_t line) {
    return current.lines[line].in_diff == true || current.changes.contains(line);
  });
}

/// The host time that `part` gained beyond what the rest of the program did; zero unless that is
/// clear. Time asleep does not depend on the machine's speed.
double sampled_excess(const CostPair& part, bool is_changed, const Yardstick& yardstick,
                      const OriginDiff& diff) {
  const auto running = [](const Costs& spent) { return cost_of(spent, costs::k_running); };
  const double period = std::max(diff.baseline.sample_period, diff.current.sample_period);
  // A few long visits may be a thread that lost its processor, but not one that sleeps.
  if (is_changed && host_time_of(part.before) == 0 &&
      cost_of(part.after, costs::k_blocked) >= k_samples_beyond_chance * period) {
    return yardstick.of(part.after);
  }
  const double rest = running(diff.total.before) - running(part.before);
  const bool has_witness =
      rest > k_least_witness * running(diff.total.before) && rest > 20 * period;
  const double slowness = has_witness
                              ? std::clamp((running(diff.total.after) - running(part.after)) / rest,
                                           1 / k_slowest_machine, k_slowest_machine)
                              : 1;
  const double before = yardstick.of(part.before);
  const double asleep =
      std::min(before, yardstick.of({{costs::k_blocked, cost_of(part.before, costs::k_blocked)}}));
  const double expected = asleep + slowness * (before - asleep);
  const double most_expected =
      has_witness || is_changed ? expected : asleep + k_slowest_machine * (before - asleep);
  const double after = yardstick.of(part.after);
  const double deviation = 1e3 * std::sqrt(cost_of(part.after, costs::k_variance) +
                                           diff.scale * cost_of(part.before, costs::k_variance));
  const Margin& margin = is_changed ? k_margin_near_change : k_margin_elsewhere;
  // What the baseline's late samples gave to other lines may all have been this one's.
  const double misplaced = is_changed || yardstick.is_of_pauses()
                               ? 0
                               : cost_of(diff.total.before, costs::k_late) -
                                     cost_of(part.before, costs::k_late) +
                                     cost_of(part.after, costs::k_late);
  const double least = std::max({margin.rise * expected, margin.score * deviation, misplaced});
  return after - expected > least && after > most_expected ? after - std::max(expected, before) : 0;
}

double sampled_growth(const LinePair& line, const Yardstick& yardstick, const OriginDiff& diff) {
  const auto is_changed = [&](const PathPair& path) { return is_near_change(path, diff.current); };
  const PathPair& most = *std::ranges::max_element(
      line.paths, {}, [&](const PathPair& path) { return yardstick.added(path); });
  const double excess = sampled_excess(line, is_changed(most), yardstick, diff);
  // A line such as trainer.train() is nearly all of its program, so its parts must be compared.
  const bool is_all =
      yardstick.of(line.before) > (1 - k_least_witness) * yardstick.of(diff.total.before);
  return excess > 0 || !is_all
             ? excess
             : std::min(yardstick.added(line), sampled_excess(most, false, yardstick, diff));
}

double exact_growth(const LinePair& line, const Yardstick& yardstick) {
  const double added = yardstick.added(line);
  return added > k_least_exact_rise * yardstick.of(line.before) ? added : 0;
}

bool launches_any(const PathPair& path, const std::vector<std::string>& kernels) {
  return kernels.empty() || std::ranges::any_of(path.stacks, [&](const Stack* stack) {
           return std::ranges::any_of(
               kernels, [&](const auto& name) { return stack->kernels.contains(name); });
         });
}

}  // namespace

Yardstick::Yardstick(const Ranking& ranking, const OriginDiff& diff) {
  using enum Ranking::By;
  using namespace costs;
  const auto count = [&](const char* name, Costs others) {
    counted_ = name;
    weights_ = std::move(others);
    weights_[name] = k_weight_of_call;
  };
  switch (ranking.by) {
    case syncs: count(k_syncs, {}); return;
    case copies: count(k_copies, {{k_copied_bytes, k_weight_of_byte}}); return;
    case pageable_copies: count(k_copies, {{k_pageable_bytes, k_weight_of_byte}}); return;
    case allocations:
    case memory: count(k_allocations, {}); return;
    case frees: count(k_frees, {}); return;
    case launches: count(k_launches, {{k_gpu_time, 1}}); return;
    case gpu_time: weights_ = {{k_gpu_time, 1}}; return;
    case host_time: weights_ = {{k_running, 1}, {k_blocked, 1}}; break;
    case running: weights_ = {{k_running, 1}}; break;
    case blocked: weights_ = {{k_blocked, 1}}; break;
  }
  if (ranking.during) {
    is_of_pauses_ = true;
    weights_ = {{during(*ranking.during), 1}};
  }
  is_sampled_ = true;
  // What one side did not sample is not zero.
  if (diff.baseline.sample_period <= 0 || diff.current.sample_period <= 0) {
    weights_.clear();
  }
}

double Yardstick::of(const Costs& spent) const {
  double sum = 0;
  for (const auto& [name, weight] : weights_) {
    sum += weight * cost_of(spent, name);
  }
  return sum;
}

std::vector<Growth> find_growth(const Ranking& ranking, const OriginDiff& diff) {
  const Yardstick yardstick(ranking, diff);
  const auto more_calls = [&](const CostPair& pair) {
    const char* counted = yardstick.counted();
    return counted != nullptr ? cost_of(pair.after, counted) - cost_of(pair.before, counted) : 0;
  };
  std::vector<Growth> growth;
  for (const LinePair& line : diff.lines) {
    const double amount = yardstick.is_sampled() ? sampled_growth(line, yardstick, diff)
                                                 : exact_growth(line, yardstick);
    if (amount <= 0 || (ranking.by == Ranking::By::launches && more_calls(line) <= 0)) {
      continue;
    }
    // A way whose callers were rewritten looks new, so the ways share what their line added.
    double by_paths = 0;
    for (const PathPair& path : line.paths) {
      by_paths += std::max(0.0, yardstick.added(path));
    }
    for (const PathPair& path : line.paths) {
      if (const double own = yardstick.added(path);
          own > 0 && launches_any(path, ranking.kernels)) {
        growth.push_back(
            {&line, &path, amount * own / by_paths, more_calls(line) * own / by_paths});
      }
    }
  }
  return growth;
}

double time_of_new_lines(const OriginDiff& diff) {
  double time = 0;
  for (const Growth& growth : find_growth({Ranking::By::host_time}, diff)) {
    if (host_time_of(growth.line->before) == 0 && is_near_change(*growth.path, diff.current) &&
        host_time_of(growth.line->after) >= k_samples_beyond_chance * diff.current.sample_period) {
      time += growth.amount;
    }
  }
  return time;
}

}  // namespace perfgate::diagnosis
