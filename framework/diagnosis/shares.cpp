#include "framework/diagnosis/shares.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "framework/diagnosis/alarms.hpp"
#include "framework/diagnosis/phrases.hpp"

namespace perfgate::diagnosis {
namespace {

/// Of the window. A smaller change is known only if a check says so.
constexpr double k_least_known_change = 0.02;
/// Two figures within this factor are one change to a reader.
constexpr double k_same_change = 1.15;

/// The check of the whole workload, among those that `wanted` takes, whose figure rose the most.
template <typename Test>
std::pair<double, std::string> largest_rise(const Evidence& evidence, Test wanted) {
  std::pair<double, std::string> largest;
  for (const Check& check : evidence.checks()) {
    if (check.budget.scope == Scope{} && check.baseline && check.current && wanted(check)) {
      largest = std::max(largest, {*check.current - *check.baseline, check.budget.metric});
    }
  }
  return largest;
}

}  // namespace

std::optional<Share> share_of(const Cause& cause, const Rule& rule, const Evidence& evidence) {
  const double time = cause.time;
  if (time <= 0 || cause.is_absorbed) {
    return std::nullopt;
  }
  if (cause.is_timed_by_checks) {
    const double whole = evidence.alarming_time();
    return Share{time / whole, fmt::format("the {} added to the window", time_text(whole))};
  }
  const auto [on_clock, clock_metric] =
      largest_rise(evidence, [](const Check& check) { return check.budget.metric == "wall_time"; });
  const auto [on_gpu, gpu_metric] = largest_rise(evidence, [&](const Check& check) {
    const std::string& metric = check.budget.metric;
    return raises_alarm(check) && (metric == "kernel_time" || metric == "gpu_busy_time") &&
           std::ranges::count(rule.metrics, metric) > 0;
  });
  const auto share = [&](double most, double shown, const std::string& where) {
    const double whole = std::max({evidence.added_time(), on_clock, on_gpu});
    return Share{std::min(time, most) / whole,
                 fmt::format("the {} added {}", time_text(shown), where)};
  };

  const double traced = evidence.added_time();
  // Kernels that grow into what was idle time add more to their own time than to the window.
  if (on_gpu > std::max({traced / k_same_change, on_clock, 0.0})) {
    return share(on_gpu, on_gpu, "to " + gpu_metric);
  }
  if (traced <= 0 || (traced <= k_least_known_change * evidence.length_before() &&
                      evidence.alarming_time() == 0)) {
    return std::nullopt;
  }
  return traced > k_same_change * on_clock
             ? share(traced, traced, "in traced runs")
             : share(std::max(traced, on_gpu), on_clock, "to " + clock_metric);
}

std::string sentence_on(const Share& share, bool is_inferred) {
  constexpr double rounding_error = 1e-9;
  return fmt::format("That {} {} of {}.", is_inferred ? "can explain" : "explains",
                     percent_text(std::floor(100 * share.fraction + rounding_error) / 100),
                     share.whole);
}

}  // namespace perfgate::diagnosis
