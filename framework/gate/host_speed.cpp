#include "framework/gate/host_speed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "framework/gate/other_machine.hpp"
#include "framework/sampling/launch_pace.hpp"
#include "framework/stats/slope.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

// All of these are in logarithms, so that a slope is a power.

/// Between the quickest run's pace and the slowest's. Less is left to the usual noise and drift.
constexpr double k_least_swing = 0.1;
constexpr double k_least_effect = 0.02;
/// Other kernels take other times to launch.
constexpr double k_most_change_of_launches = 0.1;
/// Host code follows the pace in proportion if the clock changes. Python beside a busy neighbour
/// follows it to the power of 1.5.
constexpr Bounds k_power_of_host_code{1, 2};
/// An idle share moves several times as far as the wall time.
constexpr double k_most_power_of_wall_time = 5;
constexpr double k_slope_tail = 0.05;

/// Nothing unless each traced run has a value above zero.
std::optional<BothSamples> logarithms(const Subject& subject, const std::string& quantity,
                                      const Diff& diff) {
  BothSamples both;
  for (std::size_t side = 0; const Measurement* one : {diff.baseline, &diff.current}) {
    const Record* record = one->find(subject);
    const auto samples = record != nullptr ? record->samples(quantity) : std::span<const double>();
    if (samples.empty() || std::ssize(samples) != one->runs || std::ranges::min(samples) <= 0) {
      return std::nullopt;
    }
    std::ranges::transform(samples, std::back_inserter(both.at(side++)),
                           [](double value) { return std::log(value); });
  }
  return both;
}

bool have_like_launches(const Diff& diff) {
  const Environment& before = diff.baseline->environment;
  const Environment& after = diff.current.environment;
  const double growth =
      typical_of(diff.current, "kernel_count") / typical_of(*diff.baseline, "kernel_count");
  return diff.separation != Separation::other_machine && before.driver == after.driver &&
         std::abs(std::log(growth)) <= k_most_change_of_launches;
}

/// Each run's pace, from the baseline's mean. The change itself may slow launches, as by threads
/// that spin, so the sides differ by no more than the yardstick, which it cannot touch, bears out.
std::optional<BothSamples> paces_in(const Diff& diff) {
  std::optional<BothSamples> paces =
      logarithms({subjects::k_yardstick, launch_pace::k_name}, launch_pace::k_each, diff);
  const std::optional<Bounds> ratio = paces ? machine_ratio(diff, k_slope_tail) : std::nullopt;
  if (!ratio || !have_like_launches(diff)) {
    return std::nullopt;
  }
  auto& [before, after] = *paces;
  const double apart = *stats::mean(after) - *stats::mean(before);
  const double borne_out =
      std::clamp(apart, std::min(std::log(ratio->low), 0.0), std::max(std::log(ratio->high), 0.0));
  for (auto [side, mean] : {std::pair(&before, 0.0), {&after, borne_out}}) {
    const double shift = mean - *stats::mean(*side);
    std::ranges::transform(*side, side->begin(), [&](double pace) { return pace + shift; });
  }
  return paces;
}

/// As the runs within each side show it.
std::optional<Bounds> power_of(const BothSamples& cause, const BothSamples& effect) {
  const std::optional<stats::Estimate> slope =
      stats::common_slope({{cause[0], effect[0]}, {cause[1], effect[1]}});
  return slope ? std::optional(Bounds{slope->lower(k_slope_tail), slope->upper(k_slope_tail)})
               : std::nullopt;
}

/// For when each side had a speed of its own throughout. The host can only matter while the GPU
/// waits for it, and surely does where it is launching briskly then.
Bounds likely_power_for_wall_time(const Diff& diff) {
  const auto idle = [](const Measurement& side) { return typical_of(side, "gpu_idle_fraction"); };
  const auto launching = [&](const Measurement& side) {
    const Record& pace = *side.find({subjects::k_yardstick, launch_pace::k_name});
    return idle(side) * stats::mean(pace.samples(launch_pace::k_brisk)).value_or(0);
  };
  return {k_power_of_host_code.low * (launching(*diff.baseline) + launching(diff.current)) / 2,
          k_power_of_host_code.high * std::max(idle(*diff.baseline), idle(diff.current))};
}

struct Power {
  double likely = 0;
  Bounds range;
};

/// To which power of the pace `figure` goes. Its runs must show that it goes with the wall time, so
/// that no slow host excuses, say, a printed accuracy.
std::optional<Power> power_for(const BothSamples& figure, const BothSamples& paces,
                               const Diff& diff) {
  const std::optional<BothSamples> wall = logarithms(subject_of(Scope{}), "wall_time", diff);
  const std::optional<Bounds> of_wall = wall ? power_of(*wall, figure) : std::nullopt;
  if (!of_wall) {
    return std::nullopt;
  }
  const double low =
      std::clamp(of_wall->low, -k_most_power_of_wall_time, k_most_power_of_wall_time);
  const double high =
      std::clamp(of_wall->high, -k_most_power_of_wall_time, k_most_power_of_wall_time);
  const Bounds likely = likely_power_for_wall_time(diff);
  const auto [least, most] =
      std::minmax({low * likely.low, low * likely.high, high * likely.low, high * likely.high});
  const Bounds shown = power_of(paces, figure).value_or(Bounds{least, most});
  const double reach = std::max(-least, most);
  const auto narrowed = [&](double power) {
    return std::clamp(std::clamp(power, shown.low, shown.high), -reach, reach);
  };
  const Bounds range{narrowed(least), narrowed(most)};
  // Where the runs tell little, only what is surely the host's doing is taken out.
  const bool runs_tell = shown.high - shown.low < most - least;
  return Power{std::clamp(runs_tell ? (shown.low + shown.high) / 2 : 0, range.low, range.high),
               range};
}

BothSamples without_pace(BothSamples figure, const BothSamples& paces, double power) {
  for (const std::size_t side : {0, 1}) {
    std::ranges::transform(
        figure.at(side), paces.at(side), figure.at(side).begin(),
        [&](double value, double pace) { return std::exp(value - power * pace); });
  }
  return figure;
}

bool can_be_steadied(const Budget& budget, const Diff& diff) {
  // A run for blessing is its own reference, and must go on taking light runs.
  return diff.baseline != nullptr && !diff.is_with_itself && budget.needs_baseline() &&
         !budget.max && !budget.min && !budget.each &&
         budget.scope.kind != Scope::Kind::benchmark && budget.scope.kind != Scope::Kind::kernel &&
         metric_of(budget).noise == Noise::host &&
         (!diff.is_paired() || diff.current.turns.empty());
}

}  // namespace

bool shows_pace(const Diff& diff) {
  return paces_in(diff).has_value();
}

std::optional<AtOneSpeed> at_one_speed(const Budget& budget, const Diff& diff) {
  const std::optional<BothSamples> paces =
      can_be_steadied(budget, diff) ? paces_in(diff) : std::nullopt;
  const std::optional<BothSamples> figure =
      paces ? logarithms(subject_of(budget.scope), budget.metric, diff) : std::nullopt;
  if (!figure) {
    return std::nullopt;
  }
  const auto& [before, after] = *paces;
  const double swing = std::max(std::ranges::max(before), std::ranges::max(after)) -
                       std::min(std::ranges::min(before), std::ranges::min(after));
  const std::optional<Power> power =
      swing >= k_least_swing ? power_for(*figure, *paces, diff) : std::nullopt;
  if (!power || swing * std::max(-power->range.low, power->range.high) < k_least_effect) {
    return std::nullopt;
  }
  return AtOneSpeed{
      without_pace(*figure, *paces, power->likely),
      {without_pace(*figure, *paces, power->range.low),
       without_pace(*figure, *paces, power->range.high)},
      fmt::format("at one speed of the host, which varied by {:.0f}%", 100 * std::expm1(swing))};
}

Ruling unless_contradicted(Ruling likely, const Ruling& extreme) {
  const auto is_beyond = [](const Ruling& ruling) {
    return ruling.verdict == Verdict::regressed || ruling.undecided;
  };
  if (likely.verdict == Verdict::regressed && !is_beyond(extreme)) {
    return {Verdict::inconclusive, "the host's speed may explain it; --against REF would decide",
            true, Undecided::beyond_limit};
  }
  if (likely.verdict == Verdict::improved && extreme.verdict != Verdict::improved) {
    likely.verdict = Verdict::passed;
  }
  if (likely.verdict == Verdict::passed && is_beyond(extreme)) {
    return {Verdict::inconclusive, "the host's speed may hide a change", true};
  }
  return likely;
}

}  // namespace perfgate
