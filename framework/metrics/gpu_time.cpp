#include "framework/base/text.hpp"
#include "framework/metrics/groups.hpp"
#include "framework/metrics/kernel_names.hpp"
#include "framework/metrics/slice.hpp"

namespace perfgate {
namespace {

std::optional<double> busy_time(const Slice& slice) {
  Nanos total{};
  for (const auto& [device, load] : slice.loads()) {
    total += load.busy;
  }
  return as_value(total);
}

std::optional<double> kernel_time(const Slice& slice) {
  Nanos time{};
  for (const auto& [name, total] : slice.kernel_totals()) {
    time += total.time;
  }
  return as_value(time);
}

std::optional<double> nccl_time(const Slice& slice) {
  Nanos time{};
  for (const auto& [id, total] : slice.kernel_totals()) {
    // The first test spares most names their demangling.
    const std::string& name = slice.trace->names[id];
    if (name.find("nccl") != std::string::npos && bare_name(name).starts_with("nccl")) {
      time += total.time;
    }
  }
  return as_value(time);
}

std::optional<double> idle_fraction(const Slice& slice) {
  const auto& devices = slice.loads();
  if (devices.empty()) {
    // A range that launches nothing leaves the GPU idle throughout.
    return slice.open ? std::optional(1.0) : std::nullopt;
  }
  double sum = 0;
  for (const auto& [device, load] : devices) {
    if (load.span == Nanos{}) {
      return std::nullopt;
    }
    sum += *as_value(load.idle) / *as_value(load.span);
  }
  return sum / static_cast<double>(devices.size());
}

}  // namespace

std::vector<Metric> gpu_time_metrics() {
  return {
      {.name = "kernel_time",
       .summary = "Sum of kernel durations, without waits for the kernel before",
       .unit = Unit::nanoseconds,
       .noise = Noise::device,
       .reach = Reach::kernels,
       .needs = {Activity::kernels},
       .default_budget = DefaultBudget{{0.03}},
       .measure = kernel_time},
      {.name = "gpu_busy_time",
       .summary = "Time in which a device ran anything, summed over devices",
       .unit = Unit::nanoseconds,
       .noise = Noise::device,
       .reach = Reach::kernels,
       .needs = {Activity::kernels, Activity::copies},
       .measure = busy_time},
      {.name = "whole_graph_time",
       .summary = "Sum of graph launches that another profiler traced without their kernels",
       .unit = Unit::nanoseconds,
       .noise = Noise::device,
       .needs = {Activity::kernels},
       .measure = [](const Slice& slice) { return as_value(total_time(slice.graph_runs)); }},
      // Pageable copies run at the speed of the host's memory, and NCCL kernels wait for peers.
      {.name = "memcpy_time",
       .summary = "Sum of copy durations",
       .unit = Unit::nanoseconds,
       .noise = Noise::host,
       .needs = {Activity::copies},
       .measure = [](const Slice& slice) { return as_value(total_time(slice.copies)); }},
      {.name = "nccl_time",
       .summary = "Sum of NCCL kernel durations, waits for peers included",
       .unit = Unit::nanoseconds,
       .noise = Noise::host,
       .reach = Reach::kernels,
       .needs = {Activity::kernels},
       .measure = nccl_time},
      {.name = "gpu_idle_fraction",
       .summary = "Share of the window in which a device ran nothing, averaged over devices",
       .unit = Unit::fraction,
       .noise = Noise::host,
       .needs = {Activity::kernels, Activity::copies},
       .default_budget = DefaultBudget{{.amount = 0.10, .relative = false}},
       .measure = idle_fraction},
  };
}

}  // namespace perfgate
