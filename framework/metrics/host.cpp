#include <numeric>

#include "framework/metrics/groups.hpp"
#include "framework/trace/occurrences.hpp"
#include "framework/trace/steps.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {
namespace {

constexpr std::string_view k_no_steps = "the window holds no whole step";

std::optional<double> wall_time(const TraceView& view) {
  return view.extent.empty() || view.trace->is_replayed() ? std::nullopt
                                                          : as_value(view.extent.length());
}

std::optional<double> sync_time(const TraceView& view) {
  return as_value(view.call_total(SpanKind::sync).time);
}

std::optional<double> step_time(const TraceView& view) {
  const TimedSteps& steps = timed_steps(view);
  if (steps.lengths.empty() || view.trace->is_replayed()) {
    return std::nullopt;
  }
  return *as_value(std::reduce(steps.lengths.begin(), steps.lengths.end(), steps.first_wait)) /
         static_cast<double>(steps.lengths.size());
}

std::optional<double> step_count(const TraceView& view) {
  const std::size_t count = most_steps(steps_within(view));
  return count == 0 ? std::nullopt : std::optional(static_cast<double>(count));
}

std::optional<double> cpu_time(const TraceView& view) {
  const Nanos time = view.trace->usage.cpu_time;
  return time == Nanos{} ? std::nullopt : as_value(time);
}

std::optional<double> data_wait_time(const TraceView& view) {
  const OpenTimes waits = open_times(spans_of(*view.trace, SpanKind::data_wait));
  Nanos total{};
  for (const auto& [process, times] : waits) {
    total += view.while_open(process, times).length();
  }
  return waits.empty() ? std::nullopt : as_value(total);
}

std::optional<double> peak_rss(const TraceView& view) {
  return static_cast<double>(view.trace->usage.peak_rss);
}

}  // namespace

std::vector<Metric> host_metrics() {
  return {
      {.name = "wall_time",
       .summary = "Length of the window or range",
       .details = "It lasts until the work that was launched in it has ended. Its percentiles, "
                  "such as `wall_time_p99`, are over the occurrences of a range or an `nvtx` "
                  "window, by nearest rank in each process. Occurrences that overlap count apart.",
       .unit = Unit::nanoseconds,
       .noise = Noise::host,
       .default_budget = DefaultBudget{{0.10}},
       .measure = wall_time},
      {.name = "step_time",
       .summary = "Mean time of a step",
       .details =
           "This is over the steps that start and end in the window, so a stall in every tenth "
           "step counts. A step ends with the last work that it launched. The first one's wait for "
           "earlier steps' work counts too, for at most its own length. The percentiles, such as "
           "`step_time_p99`, leave that wait out, and are by nearest rank in each process. They "
           "come from traced runs, and so include the probe's overhead.",
       .unit = Unit::nanoseconds,
       .noise = Noise::host,
       .reach = Reach::workload,
       .default_budget = DefaultBudget{{0.10}},
       .measure = step_time,
       .lacking = k_no_steps,
       .is_level = true},
      {.name = "step_count",
       .summary = "Steps in the window, of the process that makes the most",
       .reach = Reach::workload,
       .measure = step_count,
       .lacking = k_no_steps,
       .is_level = true},
      {.name = "data_wait_time",
       .summary = "Time spent waiting for a PyTorch DataLoader",
       .details = "It includes the start of the loader's workers, and is summed over processes.",
       .unit = Unit::nanoseconds,
       .noise = Noise::host,
       .needs = {Activity::ranges},
       .measure = data_wait_time,
       .lacking = "no PyTorch DataLoader was seen"},
      {.name = "sync_time",
       .summary = "Time that threads waited in synchronisation calls",
       .unit = Unit::nanoseconds,
       .noise = Noise::host,
       .needs = {Activity::calls},
       .measure = sync_time},
      {.name = "cpu_time",
       .summary = "User and system time of the process tree, whatever the window",
       .unit = Unit::nanoseconds,
       .noise = Noise::host,
       .reach = Reach::workload,
       .needs = {Activity::process},
       .measure = cpu_time,
       .lacking = "the program was ended at max_steps"},
      {.name = "peak_rss",
       .summary = "Largest resident set of any one process, whatever the window",
       .unit = Unit::bytes,
       .noise = Noise::device,
       .reach = Reach::workload,
       .needs = {Activity::process},
       .default_budget = DefaultBudget{.allowance = {0.10}, .least = 32e6},
       .measure = peak_rss,
       .is_level = true},
  };
}

}  // namespace perfgate
