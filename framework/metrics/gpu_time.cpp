#include "framework/kernels/kernel_names.hpp"
#include "framework/metrics/groups.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {
namespace {

std::optional<double> busy_time(const TraceView& view) {
  Nanos total{};
  for (const auto& [device, load] : view.loads()) {
    total += load.busy;
  }
  return as_value(total);
}

std::optional<double> kernel_time(const TraceView& view) {
  Nanos time{};
  for (const auto& [name, total] : view.kernel_totals()) {
    time += total.time;
  }
  return as_value(time);
}

std::optional<double> nccl_time(const TraceView& view) {
  Nanos time{};
  for (const auto& [id, total] : view.kernel_totals()) {
    if (is_nccl_kernel(view.trace->names[id])) {
      time += total.time;
    }
  }
  return as_value(time);
}

std::optional<double> compute_time(const TraceView& view) {
  return *kernel_time(view) - *nccl_time(view);
}

/// No rank can tell these by itself: `sample_ranks` gives them their values.
Metric part_of_nccl_time(std::string_view name, std::string_view summary,
                         std::string_view details) {
  return {.name = name,
          .summary = summary,
          .details = details,
          .unit = Unit::nanoseconds,
          .noise = Noise::host,
          .reach = Reach::workload,
          .needs = {Activity::kernels},
          .measure = [](const TraceView&) { return std::optional<double>(); },
          .lacking = "it takes NCCL kernels of two ranks or more"};
}

std::optional<double> idle_fraction(const TraceView& view) {
  const auto& devices = view.loads();
  if (devices.empty()) {
    // A range that launches nothing leaves the GPU idle throughout.
    return view.open ? std::optional(1.0) : std::nullopt;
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

bool is_nccl_kernel(std::string_view name) {
  // The first test spares most names their demangling.
  return name.find("nccl") != std::string::npos && bare_name(name).starts_with("nccl");
}

std::vector<Metric> gpu_time_metrics() {
  return {
      {.name = "kernel_time",
       .summary = "Sum of kernel durations, without waits for the kernel before",
       .details =
           "Kernels that overlap in different streams each count in full. Under programmatic "
           "dependent launch, a kernel starts early and waits for the one before it: if A runs "
           "from 0 to 10 µs and B from 2 to 15 µs, B counts for 5 µs. A kernel that ends first "
           "counts in full. Overlaps in under 0.1% of both a trace's kernels and their time are "
           "put down to the profiler's clock, and are not taken off.",
       .unit = Unit::nanoseconds,
       .noise = Noise::device,
       .reach = Reach::kernels,
       .needs = {Activity::kernels},
       .default_budget = DefaultBudget{{0.03}},
       .measure = kernel_time,
       .from_totals = true},
      {.name = "gpu_busy_time",
       .summary = "Time in which a device ran anything, summed over devices",
       .details = "For each device this is the union of its kernels, copies, memsets and "
                  "whole-graph records.",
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
       .measure = [](const TraceView& view) { return as_value(total_time(view.graph_runs)); }},
      // Pageable copies run at the speed of the host's memory, and NCCL kernels wait for peers.
      {.name = "memcpy_time",
       .summary = "Sum of copy durations",
       .unit = Unit::nanoseconds,
       .noise = Noise::host,
       .needs = {Activity::copies},
       .measure = [](const TraceView& view) { return as_value(total_time(view.copies)); }},
      {.name = "nccl_time",
       .summary = "Sum of NCCL kernel durations, waits for peers included",
       .unit = Unit::nanoseconds,
       .noise = Noise::host,
       .reach = Reach::kernels,
       .needs = {Activity::kernels},
       .measure = nccl_time,
       .from_totals = true},
      part_of_nccl_time(
          "nccl_wait_time", "The part of nccl_time spent waiting for a peer",
          "The last rank to reach a collective waits for nobody, so every rank waits for as long "
          "as its "
          "kernel is longer than the shortest. Collectives are matched by the rhythm in which they "
          "end, "
          "and never by the ranks' clocks. If over 10% of `nccl_time` has no counterpart on "
          "another rank, "
          "this is unmeasured. It is extrapolated past a rank's first 4,096 collectives, and to "
          "those that the other ranks' windows cut off."),
      part_of_nccl_time(
          "nccl_transfer_time", "The part of nccl_time spent moving data",
          "For each collective, every rank counts the shortest of its kernels. A wait for a rank "
          "that "
          "was not recorded counts here too. It is measured when `nccl_wait_time` is."),
      {.name = "compute_time",
       .summary = "Sum of the durations of kernels other than NCCL's",
       .unit = Unit::nanoseconds,
       .noise = Noise::device,
       .needs = {Activity::kernels},
       .measure = compute_time,
       .from_totals = true},
      {.name = "gpu_idle_fraction",
       .summary = "Share of the window in which a device ran nothing, averaged over devices",
       .details = "Only devices that did work count, and a range that launches nothing is 100% "
                  "idle. Idle is never `improved` when wall time rose, since an added copy makes "
                  "the GPU look busier. Where the GPU has less to do, a rise is judged on what "
                  "idle would be with the baseline's busy time.",
       .unit = Unit::fraction,
       .noise = Noise::host,
       .needs = {Activity::kernels, Activity::copies},
       .default_budget = DefaultBudget{{.amount = 0.10, .relative = false}},
       .measure = idle_fraction},
  };
}

}  // namespace perfgate
