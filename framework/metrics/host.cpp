#include "framework/metrics/groups.hpp"
#include "framework/metrics/pytorch.hpp"
#include "framework/metrics/slice.hpp"
#include "framework/metrics/steps.hpp"

namespace perfgate {
namespace {

std::optional<double> wall_time(const Slice& slice) {
  // A counter run spends its time on replays.
  const bool is_replayed = slice.trace->captured == Activities{Activity::counters};
  return slice.extent.empty() || is_replayed ? std::nullopt : as_value(slice.extent.length());
}

std::optional<double> sync_time(const Slice& slice) {
  return as_value(slice.call_total(CallKind::sync).time);
}

std::optional<double> step_time(const Slice& slice) {
  Nanos total{};
  std::size_t count = 0;
  for (auto& [process, steps] : steps_within(slice)) {
    count += steps.size();
    IntervalSet times = slice.while_open(process, IntervalSet(std::move(steps)));
    total += extent_of_times(*slice.trace, {{process, std::move(times)}}).length();
  }
  if (count == 0) {
    return std::nullopt;
  }
  return static_cast<double>(total.count()) / static_cast<double>(count);
}

std::optional<double> data_wait_time(const Slice& slice) {
  auto is_wait = marker_filter(slice.trace->names, Marker::data_wait);
  std::map<ProcessId, std::vector<Interval>> waits;
  for (const Range& range : slice.trace->ranges) {
    if (is_wait(range.name)) {
      waits[range.process].push_back(range.time);
    }
  }
  Nanos total{};
  for (auto& [process, times] : waits) {
    total += slice.while_open(process, IntervalSet(std::move(times))).length();
  }
  return waits.empty() ? std::nullopt : as_value(total);
}

std::optional<double> peak_rss(const Slice& slice) {
  return static_cast<double>(slice.trace->usage.peak_rss);
}

}  // namespace

std::vector<Metric> host_metrics() {
  return {
      {.name = "wall_time",
       .summary = "Length of the window or range",
       .unit = Unit::nanoseconds,
       .noise = Noise::host,
       .default_budget = DefaultBudget{{0.10}},
       .measure = wall_time},
      {.name = "step_time",
       .summary = "Mean time of a training step",
       .unit = Unit::nanoseconds,
       .noise = Noise::host,
       .reach = Reach::workload,
       .needs = {Activity::ranges},
       .default_budget = DefaultBudget{{0.10}},
       .measure = step_time,
       .lacking = "the window holds no whole step of a PyTorch optimizer"},
      {.name = "data_wait_time",
       .summary = "Time spent waiting for a PyTorch DataLoader",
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
       .measure = [](const Slice& slice) { return as_value(slice.trace->usage.cpu_time); }},
      {.name = "peak_rss",
       .summary = "Largest resident set of any one process, whatever the window",
       .unit = Unit::bytes,
       .noise = Noise::device,
       .reach = Reach::workload,
       .needs = {Activity::process},
       .default_budget = DefaultBudget{.allowance = {0.10}, .least = 32e6},
       .measure = peak_rss},
  };
}

}  // namespace perfgate
