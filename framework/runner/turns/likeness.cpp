#include "framework/runner/turns/likeness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "framework/metrics/metric.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

/// Factors by which figures may differ from those of a run alone.
constexpr double k_like_count = 1.02;
constexpr double k_like_time = 1.6;
/// What slows both sides does no harm, and a noisy machine is where pairs are needed most.
constexpr double k_like_time_in_pairs = 4;
/// Work that was started before the hold goes on during it, and a wait for it would be hidden.
constexpr double k_like_time_if_quicker = 1.15;
/// The first run is traced, which a light run is not slowed by.
constexpr double k_most_tracing = 1.3;

/// Of the wall time: a wait that does not matter.
constexpr double k_least_wait = 0.02;
/// By which waits may differ. The stepping thread's are mostly for other threads, such as
/// autograd's.
constexpr double k_like_idle_time = 1.05;
constexpr double k_like_sleep = 1.25;

std::vector<double> values_in(std::span<const Sample> samples, const char* metric) {
  std::vector<double> values;
  for (const Sample& sample : samples) {
    const auto whole = sample.subjects.find(subject_of(Scope{}));
    if (whole != sample.subjects.end() && value_in(whole->second, metric)) {
      values.push_back(*value_in(whole->second, metric));
    }
  }
  return values;
}

void require_like(const char* metric, std::optional<double> value, const FirstRun& first,
                  double rise, double fall) {
  const std::optional<double> alone = value_in(first.figures, metric);
  if (value && alone && (*value > rise * *alone || *alone > fall * *value)) {
    const Unit unit = find_metric(metric)->unit;
    throw Collision(fmt::format("its {} was {} beside others, and {} alone", metric,
                                format_value(*value, unit), format_value(*alone, unit)));
  }
}

}  // namespace

void require_like_first(std::span<const Sample> samples, std::size_t light_runs,
                        const FirstRun& first, bool is_paired) {
  for (const char* metric : {"step_count", "kernel_count", "peak_gpu_memory"}) {
    // A harness makes as many calls as fit its time.
    const bool may_vary = first.has_cases && find_metric(metric)->unit == Unit::count;
    for (const double value : may_vary ? std::vector<double>() : values_in(samples, metric)) {
      require_like(metric, value, first, k_like_count, k_like_count);
    }
  }
  if (const std::vector<double> times = values_in(samples, "wall_time");
      !times.empty() && !first.has_cases) {
    // The first run is as noisy as these are.
    const double spread = std::ranges::max(times) / std::max(std::ranges::min(times), 1.0);
    const bool are_light = 2 * light_runs >= times.size();
    const double quicker = k_like_time_if_quicker * (are_light ? k_most_tracing : 1);
    require_like("wall_time", stats::median(times), first,
                 is_paired ? k_like_time_in_pairs : spread * k_like_time,
                 is_paired ? k_like_time_in_pairs : spread * quicker);
  }
}

bool hides_waits(const TimeInTurns& in_turns, const TimeInTurns& control) {
  using Busy = std::chrono::duration<double> TimeInTurns::*;
  const auto waited_less = [&](Busy busy, double like) {
    const auto wait_in = [&](const TimeInTurns& run) {
      return run.wall - std::min(run.wall, run.*busy);
    };
    return wait_in(control) > like * wait_in(in_turns) + k_least_wait * control.wall;
  };
  // A wait for another thread grows as the machine slows down.
  const double computing = in_turns.all_threads_busy / in_turns.wall;
  const double slowness =
      computing > 0.25 ? std::max(1.0, control.all_threads_busy / in_turns.all_threads_busy) : 1;
  // Sleeps repeat closely, and another thread's are what a pause hides best.
  const bool several_sleep =
      computing < 0.5 && in_turns.all_threads_busy > in_turns.stepping_thread_busy;
  return waited_less(&TimeInTurns::all_threads_busy,
                     several_sleep ? 1 : k_like_idle_time * slowness) ||
         waited_less(&TimeInTurns::stepping_thread_busy, k_like_sleep * slowness);
}

}  // namespace perfgate
