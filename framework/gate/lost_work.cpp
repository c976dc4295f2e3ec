#include "framework/gate/lost_work.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>

#include "framework/compare/comparison.hpp"
#include "framework/compare/kernel_pairs.hpp"
#include "framework/gate/budgets.hpp"
#include "framework/stats/outliers.hpp"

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

/// `kept` is the launches of `current` for each of the baseline's.
Balance balance_of(const Run& baseline, const Run& current, double kept) {
  Balance balance;
  for (const KernelPair& pair : pair_kernels(baseline, current)) {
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
    const bool same_shape = pair.on_both_sides() && pair.baseline->shape != LaunchShape{} &&
                            pair.baseline->shape == pair.current->shape;
    if (!same_shape) {
      balance.replacement += std::max(0.0, new_time - 1.2 * time * share);
    } else if (std::abs(share - kept) < 0.05) {
      balance.shortened += time;
      balance.shortened_now += new_time;
    }
  }
  return balance;
}

/// What each traced run has of `metric` outside `scope`.
std::vector<double> outside(const Scope& scope, const Run& run, std::string_view metric) {
  const std::span<const double> within = samples_of(run, metric, scope);
  std::vector<double> rest;
  std::ranges::transform(samples_of(run, metric), within, std::back_inserter(rest), std::minus<>());
  return rest;
}

}  // namespace

std::optional<std::string> lost_work(const Run& baseline, const Run& current) {
  if (hides_kernels(&baseline, current, {}) || !has_samples(baseline, "kernel_count") ||
      !has_samples(current, "kernel_count")) {
    return std::nullopt;
  }
  const double kept = stats::typical(samples_of(current, "kernel_count")) /
                      stats::typical(samples_of(baseline, "kernel_count"));
  const Balance balance = balance_of(baseline, current, kept);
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

std::optional<std::string> moved_work(const Scope& scope, const Run& baseline, const Run& current,
                                      const Policy& policy) {
  if (scope.kind != Scope::Kind::range && scope.kind != Scope::Kind::kernel) {
    return std::nullopt;
  }
  // Beside GPU work, a host that is done sooner merely waits longer elsewhere.
  const bool has_kernels = has_samples(baseline, "kernel_count", scope) &&
                           stats::typical(samples_of(baseline, "kernel_count", scope)) > 0;
  for (const std::string_view name :
       has_kernels ? std::vector{"kernel_count", "kernel_time"} : std::vector{"wall_time"}) {
    const std::vector<double> before = outside(scope, baseline, name);
    const std::vector<double> after = outside(scope, current, name);
    if (before.empty() || after.empty()) {
      continue;
    }
    const Metric& metric = *find_metric(name);
    const double had = stats::typical(samples_of(baseline, name, scope));
    const double left = had - stats::typical(samples_of(current, name, scope));
    const Comparison rest(before, after, metric.noise, false);
    const Drift drift =
        drift_of({.metric = std::string(name), .samples = before}, baseline,
                 policy.paired ? Provenance::paired
                               : provenance_of(baseline.environment, current.environment));
    const std::optional<Bounds> sure = rest.bounds(k_shown_tail, drift);
    if (left >= 0.1 * had && left > 0 && rest.change().estimate >= left / 2 &&
        (!sure || sure->low > 0)) {
      return fmt::format("work has moved: {} is {} in this scope, and {} outside it", name,
                         format_difference(-left, metric.unit),
                         format_difference(rest.change().estimate, metric.unit));
    }
  }
  return std::nullopt;
}

}  // namespace perfgate
