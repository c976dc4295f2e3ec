#include "framework/metrics/groups.hpp"
#include "framework/trace/occurrences.hpp"

namespace perfgate {
namespace {

/// The length that `Percent` of them do not exceed, by nearest rank. Below 100 it must not be the
/// longest, which would say nothing of its own.
template <auto Lengths, std::size_t Percent>
std::optional<double> percentile(const TraceView& view) {
  const std::vector<Nanos>& lengths = Lengths(view);
  const std::size_t rank = (lengths.size() * Percent + 99) / 100;
  if (rank == 0 || (Percent < 100 && rank == lengths.size()) || view.trace->is_replayed()) {
    return std::nullopt;
  }
  return as_value(lengths[rank - 1]);
}

template <std::size_t Percent>
Metric of_steps(std::string_view name, std::string_view summary, std::string_view lacking) {
  return {.name = name,
          .summary = summary,
          .unit = Unit::nanoseconds,
          .noise = Noise::host,
          .reach = Reach::workload,
          .measure = percentile<step_lengths, Percent>,
          .lacking = lacking,
          .needs_tracing = true,
          .tail_of = "step_time"};
}

template <std::size_t Percent>
Metric of_ranges(std::string_view name, std::string_view summary, std::string_view lacking) {
  return {.name = name,
          .summary = summary,
          .unit = Unit::nanoseconds,
          .noise = Noise::host,
          .needs = {Activity::ranges},
          .measure = percentile<occurrence_lengths, Percent>,
          .lacking = lacking,
          .tail_of = "wall_time"};
}

}  // namespace

std::vector<Metric> tail_metrics() {
  return {
      of_steps<50>("step_time_p50", "Median time of a step", "it takes 2 steps in the window"),
      of_steps<90>("step_time_p90", "Time that 90% of steps stay within",
                   "it takes 10 steps in the window"),
      of_steps<99>("step_time_p99", "Time that 99% of steps stay within",
                   "it takes 100 steps in the window; run more, or budget step_time_p90"),
      of_steps<100>("step_time_max", "Time of the longest step", "it takes a step in the window"),
      of_ranges<50>("wall_time_p50", "Median length of a range",
                    "it takes a range that opens 2 times"),
      of_ranges<90>("wall_time_p90", "Length that 90% of a range's occurrences stay within",
                    "it takes a range that opens 10 times"),
      of_ranges<99>("wall_time_p99", "Length that 99% of a range's occurrences stay within",
                    "it takes a range that opens 100 times; run more, or budget wall_time_p90"),
      of_ranges<100>("wall_time_max", "Length of a range's longest occurrence",
                     "it takes a range that opens and closes in the window"),
  };
}

}  // namespace perfgate
