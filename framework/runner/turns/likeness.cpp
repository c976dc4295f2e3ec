#include "framework/runner/turns/likeness.hpp"

#include <fmt/format.h>

#include <vector>

#include "framework/metrics/metric.hpp"
#include "framework/runner/turns/paused_run.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

/// Factors by which figures may differ from those of a run alone.
constexpr double k_like_count = 1.02;
constexpr double k_like_time = 1.6;
/// What slows both sides does no harm, and a noisy machine is where pairs are needed most.
constexpr double k_like_time_in_pairs = 4;
/// A turn's first step is usually its slowest.
constexpr double k_quickest_first_step = 0.7;

std::optional<double> value_in(const Sample::Entry& entry, const char* metric) {
  const auto found = entry.figures.find(metric);
  return found != entry.figures.end() ? found->second.value : std::nullopt;
}

std::vector<double> values_in(std::span<const Sample> samples, const char* metric) {
  std::vector<double> values;
  for (const Sample& sample : samples) {
    const auto whole = sample.subjects.find(subject_of({}));
    if (whole != sample.subjects.end() && value_in(whole->second, metric)) {
      values.push_back(*value_in(whole->second, metric));
    }
  }
  return values;
}

void require_like(const char* metric, std::optional<double> value, const FirstRun& first,
                  double factor) {
  const std::optional<double> alone = value_in(first.figures, metric);
  if (value && alone && (*value > factor * *alone || *alone > factor * *value)) {
    const Unit unit = find_metric(metric)->unit;
    throw Collision(fmt::format("its {} was {} beside others, and {} alone", metric,
                                format_value(*value, unit), format_value(*alone, unit)));
  }
}

}  // namespace

void require_like_first(std::span<const Sample> samples, const FirstRun& first, bool is_paired) {
  for (const char* metric : {"step_count", "kernel_count", "peak_gpu_memory"}) {
    for (const double value : values_in(samples, metric)) {
      require_like(metric, value, first, k_like_count);
    }
  }
  require_like("wall_time", stats::median(values_in(samples, "wall_time")), first,
               is_paired ? k_like_time_in_pairs : k_like_time);
}

void require_no_gain_from(std::span<const Pause> pauses) {
  std::vector<double> shares;
  for (std::size_t i = 1; i < pauses.size(); ++i) {
    if (const std::optional<TurnTimes> turn = times_of_turn(pauses[i - 1], pauses[i])) {
      shares.push_back(std::chrono::duration<double>(turn->first) / turn->usual);
    }
  }
  if (stats::median(shares).value_or(1) < k_quickest_first_step) {
    throw Collision(
        "it is quicker after a pause, so it waits for something that goes on meanwhile");
  }
}

}  // namespace perfgate
