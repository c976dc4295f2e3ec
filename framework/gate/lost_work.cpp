#include "framework/gate/lost_work.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>

#include "framework/compare/comparison.hpp"
#include "framework/compare/kernel_pairs.hpp"
#include "framework/gate/budgets.hpp"

namespace perfgate {
namespace {

/// Of the baseline's kernel time: a half, less its noise. Less may well be needless work, removed.
constexpr double k_most = 0.49;
/// Of the time that went. Even tensor cores or fusion leave more than this in its place.
constexpr double k_replaced_share = 0.04;

/// What became of the baseline's kernel time.
struct Balance {
  double total = 0;
  /// The share of the launches that went, and their number.
  double lost = 0;
  double launches = 0;
  /// New launches, and what fewer but larger ones add, as with larger batches.
  double replacement = 0;
  /// Of the kernels that keep their shape and lost launches as the whole did: their time in the
  /// baseline, and now.
  double shortened = 0;
  double shortened_now = 0;
};

/// `kept` is the current launches for each of the baseline's.
Balance balance_of(const Diff& diff, double kept) {
  Balance balance;
  for (const Pair& pair : diff.kernels()) {
    const auto [time, count] = typical_work(pair.baseline);
    const auto [new_time, new_count] = typical_work(pair.current);
    balance.total += time;
    if (new_count >= count) {
      balance.replacement += new_count > 0 ? new_time * (1 - count / new_count) : 0;
      continue;
    }
    const double share = new_count / count;
    balance.lost += time * (1 - share);
    balance.launches += count - new_count;
    const bool same_shape = pair.on_both_sides() && !pair.baseline->fact(k_shape).empty() &&
                            pair.baseline->fact(k_shape) == pair.current->fact(k_shape);
    if (!same_shape) {
      balance.replacement += std::max(0.0, new_time - 1.2 * time * share);
    } else if (std::abs(share - kept) < 0.05) {
      balance.shortened += time;
      balance.shortened_now += new_time;
    }
  }
  return balance;
}

/// How much of a metric left a scope, and how much came outside it.
struct Move {
  double left = 0;
  double came = 0;
  /// Whether a tenth or more left and half of that came, both beyond their noise.
  bool is_clear = false;
};

/// What each traced run has of `metric` outside `scope`, not counting what it has of `except`.
std::vector<double> outside(const Scope& scope, const Measurement& side, std::string_view metric,
                            std::string_view except) {
  std::vector<double> rest;
  std::ranges::transform(samples_of(side, metric), samples_of(side, metric, scope),
                         std::back_inserter(rest), std::minus<>());
  std::ranges::transform(rest, samples_of(side, except), rest.begin(), std::minus<>());
  std::ranges::transform(rest, samples_of(side, except, scope), rest.begin(), std::plus<>());
  return rest;
}

bool surely_fell(const std::string& metric, const Scope& scope, const Diff& diff) {
  const Noise noise = find_metric(metric)->noise;
  const Comparison within(samples_of(*diff.baseline, metric, scope),
                          samples_of(diff.current, metric, scope), noise, false);
  const std::optional<Bounds> bounds = within.bounds(k_passing_tail);
  // Single runs show no noise, and a short range's host time moves by far more than a tenth.
  return bounds ? bounds->high < 0
                : noise != Noise::host || within.current() <= within.baseline() / 2;
}

Move move_of(const std::string& metric, const Scope& scope, const Diff& diff,
             std::string_view except = "") {
  const std::vector<double> before = outside(scope, *diff.baseline, metric, except);
  const std::vector<double> after = outside(scope, diff.current, metric, except);
  if (before.empty() || after.empty()) {
    return {};
  }
  const double had = typical_of(*diff.baseline, metric, scope);
  const double left = had - typical_of(diff.current, metric, scope);
  const Comparison rest(before, after, find_metric(metric)->noise, false);
  const double came = rest.change().estimate;
  const std::optional<Bounds> sure =
      rest.bounds(k_shown_tail, drift_of(metric, {}, {before}, *diff.baseline, diff.separation));
  return {left, came,
          left >= 0.1 * had && left > 0 && surely_fell(metric, scope, diff) && came >= left / 2 &&
              (!sure || sure->low > 0)};
}

}  // namespace

std::optional<std::string> lost_work(const Diff& diff) {
  // A harness that is boxed by time makes fewer calls of whatever got slower.
  if (diff.baseline == nullptr || hides_kernels(diff, {}) ||
      diff.current.find({subjects::k_harness}) != nullptr ||
      !has_samples(*diff.baseline, "kernel_count") || !has_samples(diff.current, "kernel_count")) {
    return std::nullopt;
  }
  const double kept =
      typical_of(diff.current, "kernel_count") / typical_of(*diff.baseline, "kernel_count");
  const Balance balance = balance_of(diff, kept);
  if (balance.lost == 0) {
    return std::nullopt;
  }
  const std::string fewer = format_value(std::round(balance.launches), Unit::count);
  if (balance.lost >= k_most * balance.total &&
      balance.replacement < k_replaced_share * balance.lost) {
    return fmt::format("{} launches are gone, {} of the kernel time, with nothing in their place",
                       fewer, format_value(balance.lost / balance.total, Unit::fraction));
  }
  if (kept < 0.9 && balance.shortened > 0.9 * balance.total &&
      balance.shortened_now > 1.2 * kept * balance.shortened) {
    return fmt::format("{} launches are gone, and those that are left take {}", fewer,
                       format_relative(balance.shortened_now / (kept * balance.shortened) - 1));
  }
  return std::nullopt;
}

std::optional<std::string> moved_work(const Budget& budget, const Diff& diff) {
  const Scope& scope = budget.scope;
  if (scope.kind != Scope::Kind::range && scope.kind != Scope::Kind::kernel) {
    return std::nullopt;
  }
  const Move time = move_of("kernel_time", scope, diff);
  Move launches = move_of("kernel_count", scope, diff);
  // They show a move that the noise of times would hide, unless what came is far too small.
  launches.is_clear &= budget.metric == "kernel_count" || time.came >= time.left / 4;
  // Beside GPU work, a host that is done sooner merely waits longer elsewhere.
  const bool has_kernels = typical_of(*diff.baseline, "kernel_count", scope) > 0;
  Move wall = move_of("wall_time", scope, diff, has_kernels ? "sync_time" : "");
  wall.is_clear &=
      !has_kernels || (budget.metric == "wall_time" && has_samples(diff.current, "sync_time"));
  for (const auto& [name, move] :
       {std::pair("kernel_count", launches), {"kernel_time", time}, {"wall_time", wall}}) {
    if (move.is_clear) {
      const Unit unit = find_metric(name)->unit;
      return fmt::format("work has moved: {} is {} in this scope, and {} outside it", name,
                         format_difference(-move.left, unit), format_difference(move.came, unit));
    }
  }
  return std::nullopt;
}

}  // namespace perfgate
