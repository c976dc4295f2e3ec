#include "framework/suite/starter/limit_in_turns.hpp"

#include <cmath>
#include <numbers>
#include <vector>

#include "framework/metrics/metric.hpp"
#include "framework/stats/estimate.hpp"
#include "framework/trace/steps.hpp"

namespace perfgate {
namespace {

/// What two processes differ by for their layout and seeds, which no run shows of itself. See
/// docs/measurements.md.
constexpr double k_noise_of_processes = 0.02;
constexpr double k_few_pairs = 6;

}  // namespace

std::optional<double> limit_in_turns(const TraceView& window, std::size_t in_turn) {
  // The run's own turns, each against the next, show what is left of the machine's noise.
  const std::vector<Interval> steps = steps_within(window).begin()->second;
  const auto log_length = [&](std::size_t first) {
    return std::log(
        static_cast<double>((steps[first + in_turn - 1].end - steps[first].start).count()));
  };
  std::vector<double> differences;
  for (std::size_t first = 0; first + 2 * in_turn <= steps.size(); first += 2 * in_turn) {
    differences.push_back(log_length(first + in_turn) - log_length(first));
  }
  const std::optional<stats::Estimate> within_pair = stats::estimate_mean(differences);
  if (!within_pair) {
    return std::nullopt;
  }
  const stats::Estimate none{
      0,
      std::hypot(within_pair->error / std::numbers::sqrt2, k_noise_of_processes) /
          std::sqrt(k_few_pairs),
      k_few_pairs - 1};
  // What a pass needs, and as much again as one gate in 20 is above the truth.
  const double limit = std::ceil(100 * 2 * none.upper(0.05)) / 100;
  return limit < find_metric("step_time")->default_budget->allowance.amount ? std::optional(limit)
                                                                            : std::nullopt;
}

}  // namespace perfgate
