#include "framework/gate/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "framework/stats/outliers.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

/// More runs than this are no advice.
constexpr int k_most_runs_advised = 200;

/// Mirrors what is held against a floor, so that every limit can be treated as a ceiling.
double facing(Side side, double value) {
  return side == Side::ceiling ? value : -value;
}

Bounds facing(Side side, const Bounds& bounds) {
  return side == Side::ceiling ? bounds : Bounds{-bounds.high, -bounds.low};
}

/// A change that is exactly at its limit is within it, however the division rounds.
bool exceeds(double value, double limit) {
  return value > limit + std::abs(limit) * 1e-12;
}

std::optional<Undecided> undecided_if(bool is_beyond_limit) {
  return is_beyond_limit ? std::optional(Undecided::beyond_limit) : std::nullopt;
}

/// A positive `value`, rounded up to two digits.
double rounded_up(double value) {
  const double step = std::pow(10, std::floor(std::log10(value)) - 1);
  return std::ceil(value / step) * step;
}

std::optional<int> runs_to_decide(const ChangeLimit& limit, const Comparison& comparison,
                                  int runs) {
  while ((runs += std::max(1, runs / 10)) <= k_most_runs_advised) {
    const Comparison longer = comparison.with_runs(runs, runs);
    if (limit.is_kept_by(longer) || limit.is_broken_by(longer)) {
      return runs;
    }
  }
  return std::nullopt;
}

/// What follows from the baseline's own noise is no fault of the machine.
Drift of_machine(Drift drift) {
  drift.share_of_noise = 0;
  return drift;
}

/// Whether the runs have averaged their noise down to less than the machine's drift. Further ones
/// would mostly follow the machine, and give it more chances to carry the estimate over the limit.
bool is_down_to_drift(const ChangeLimit& limit, const Comparison& comparison, int runs) {
  constexpr int enough_to_show_outliers = 5;
  const auto width = [](const Bounds& bounds) { return bounds.high - bounds.low; };
  // They can do nothing about the noise of a stored baseline.
  constexpr int noiseless = 1'000'000;
  return runs >= enough_to_show_outliers &&
         width(*comparison.with_runs(noiseless, runs).bounds(k_shown_tail)) <
             width(comparison.reach(k_shown_tail, of_machine(limit.drift)));
}

/// A limit that lets a figure grow by half, or that is many times the one asked for, gates nothing.
bool is_usable(const Allowance& wider, const Allowance& asked) {
  constexpr double most_relative = 0.5;
  return wider.amount <=
         (wider.relative ? std::max(most_relative, 2 * asked.amount) : 5 * asked.amount);
}

std::string advice_on(const ChangeLimit& limit, const Ruling& ruling,
                      const Comparison& comparison) {
  const double reach =
      facing(limit.side, comparison.reach(limit.policy.tail(), of_machine(limit.drift))).high;
  const double change = facing(limit.side, comparison.change().estimate);
  const std::string wider =
      ruling.deciding_limit ? "a limit of " + format_allowance(*ruling.deciding_limit, limit.unit)
                            : "";
  const std::string or_wider = wider.empty() ? "" : ", or " + wider;
  const double least = facing(limit.side, *comparison.bounds(k_shown_tail)).low;
  if (change > comparison.limit(limit.allowance) && change <= reach &&
      (least > 0 || limit.drift.between_hosts)) {
    return fmt::format("{} can explain up to {}; paired runs (--against REF) would decide{}",
                       limit.drift.between_hosts ? "the baseline is from another machine, which"
                                                 : "the machine's drift since the baseline",
                       format_allowance(comparison.allowance(reach, limit.allowance), limit.unit),
                       or_wider);
  }
  const char* pairing = limit.drift.between_hosts
                            ? "; the baseline is from another machine, so try --against REF"
                            : "";
  if (ruling.deciding_runs) {
    return fmt::format("about {} runs a side would decide{}{}", *ruling.deciding_runs, or_wider,
                       pairing);
  }
  return fmt::format(
      "no affordable number of runs would decide; {}{}",
      wider.empty()
          ? "they differ too widely, so leave start-up out of the window or make it longer"
          : wider + " would",
      pairing);
}

}  // namespace

Ruling rule_on_value(std::span<const double> samples, double limit, Side side, Noise noise,
                     const Policy& policy) {
  limit = facing(side, limit);
  const auto beyond = static_cast<std::size_t>(
      std::ranges::count_if(samples, [&](double x) { return exceeds(facing(side, x), limit); }));
  if (beyond == 0) {
    return {};
  }
  const bool always = beyond == samples.size();
  const std::string share =
      always ? "" : fmt::format("{} of {} runs were beyond the limit", beyond, samples.size());
  // A count is not noise: the run that passed the limit really did that much.
  if (noise == Noise::exact || (always && policy.last_look)) {
    return {Verdict::over_budget, share};
  }
  const double usual = *stats::median(samples);
  const std::vector<double> kept = count_recurring(samples, usual, side) > 0
                                       ? std::vector(samples.begin(), samples.end())
                                       : stats::without_outliers(samples);
  if (const auto mean = stats::estimate_mean(kept)) {
    if (facing(side, {mean->lower(policy.tail()), mean->upper(policy.tail())}).low > limit) {
      return {Verdict::over_budget, share};
    }
    if (facing(side, {mean->lower(k_passing_tail), mean->upper(k_passing_tail)}).high <= limit) {
      return {Verdict::passed, share, has_extreme(samples, usual, side)};
    }
  }
  return {.verdict = Verdict::inconclusive,
          .note = (always ? "" : share + "; ") + "more runs may decide, or a limit beyond them all",
          .wants_runs = true,
          .undecided = undecided_if(exceeds(facing(side, *stats::mean(kept)), limit))};
}

bool ChangeLimit::is_broken_by(const Comparison& comparison) const {
  const std::optional<Bounds> shown = comparison.bounds(k_shown_tail);
  return shown && !comparison.rests_on_one_run() &&
         exceeds(facing(side, *shown).low, comparison.limit(allowance)) &&
         facing(side, *comparison.bounds(policy.tail(), drift)).low > 0;
}

bool ChangeLimit::is_kept_by(const Comparison& comparison) const {
  const std::optional<Bounds> bounds = comparison.bounds(k_passing_tail);
  return bounds && !exceeds(facing(side, *bounds).high, comparison.limit(allowance));
}

Ruling ChangeLimit::rule_on(const Comparison& comparison, int runs) const {
  if (is_kept_by(comparison)) {
    return {};
  }
  if (is_broken_by(comparison)) {
    return {.verdict = Verdict::regressed, .wants_runs = comparison.may_be_two_modes()};
  }
  Ruling ruling{.verdict = Verdict::inconclusive,
                .wants_runs = true,
                .undecided = undecided_if(exceeds(facing(side, comparison.change().estimate),
                                                  comparison.limit(allowance)))};
  if (!comparison.bounds(k_shown_tail)) {
    ruling.note = ruling.undecided ? "three runs a side could decide" : "";
    return ruling;
  }
  const Bounds shown = facing(side, *comparison.bounds(k_shown_tail));
  if (!ruling.undecided) {
    ruling.wants_runs = !is_down_to_drift(*this, comparison, runs);
  } else if (exceeds(shown.low, comparison.limit(allowance))) {
    // Clearly over the limit and clearly within what drift explains, it will stay so.
    ruling.wants_runs = shown.high > facing(side, comparison.reach(policy.tail(), drift)).high;
  }
  // Pairs have no drift that could make further runs useless, so theirs can be planned.
  if (policy.last_look || comparison.is_in_pairs()) {
    ruling.deciding_runs = runs_to_decide(*this, comparison, runs);
  }
  if (policy.last_look) {
    Allowance wider = comparison.allowance(shown.high, allowance);
    wider.amount = rounded_up(wider.amount);
    ruling.deciding_limit = is_usable(wider, allowance) ? std::optional(wider) : std::nullopt;
    ruling.note = advice_on(*this, ruling, comparison);
  }
  return ruling;
}

}  // namespace perfgate
