#include <algorithm>
#include <map>

#include "framework/metrics/groups.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {
namespace {

std::optional<double> kernel_count(const TraceView& view) {
  std::uint64_t count = view.kernels.size();
  for (const KernelTally* tally : view.tallies) {
    count += tally->launches;
  }
  return static_cast<double>(count);
}

template <SpanKind Kind>
std::optional<double> call_count(const TraceView& view) {
  return static_cast<double>(view.call_total(Kind).count);
}

/// Memory allocated before the view began still counts while it is held.
std::optional<double> peak_gpu_memory(const TraceView& view) {
  struct Level {
    std::int64_t bytes = 0;
    Nanos since{};
  };
  // The host allocates, so the time that the GPU takes to catch up is left out: it would let a
  // range's peak depend on how far ahead the host happened to be.
  const IntervalSet open = view.open_time();
  const std::vector<Interval>& parts = open.parts();
  std::int64_t peak = 0;
  const auto held_until = [&](const Level& level, Nanos end) {
    const auto part = std::ranges::upper_bound(parts, level.since, {}, &Interval::end);
    if (part != parts.end() && part->start < end) {
      peak = std::max(peak, level.bytes);
    }
  };
  std::map<DeviceId, Level> levels;
  for (const MemoryChange& change : view.trace->memory) {
    Level& level = levels[change.device];
    held_until(level, change.time);
    level = {level.bytes + change.bytes, change.time};
  }
  for (const auto& [device, level] : levels) {
    held_until(level, Nanos::max());
  }
  return static_cast<double>(peak);
}

std::string_view reserved_by_xla(const Trace& trace) {
  for (NameId id = 1; id < trace.names.size(); ++id) {
    if (trace.names[id].starts_with("XlaModule:#")) {
      return "this is the pool that XLA reserves; peak_tensor_memory is what the program uses";
    }
  }
  return {};
}

}  // namespace

std::vector<Metric> count_metrics() {
  return {
      {.name = "kernel_count",
       .summary = "Kernels run, graph nodes included",
       .details = "Each node of each replay of a graph counts as one. A launch that is captured "
                  "into a graph does not count.",
       .reach = Reach::kernels,
       .needs = {Activity::kernels},
       .default_budget = DefaultBudget{.allowance = {0.02}, .cost = 5e3},
       .measure = kernel_count,
       .from_totals = true},
      {.name = "sync_count",
       .summary = "Calls that wait for a device, a stream or an event",
       .details =
           "PyTorch's `.item()` makes one. A blocking `cudaMemcpy` counts as a copy instead.",
       .needs = {Activity::calls},
       .default_budget = DefaultBudget{.allowance = {0.02}, .cost = 100e3},
       .measure = call_count<SpanKind::sync>},
      {.name = "alloc_count",
       .summary = "Calls that allocate device memory or pinned host memory",
       .details = "A tensor that comes from a framework's cache makes none.",
       .needs = {Activity::calls},
       .default_budget = DefaultBudget{.allowance = {0.02}, .cost = 100e3},
       .measure = call_count<SpanKind::alloc>},
      {.name = "graph_launch_count",
       .summary = "CUDA graphs launched",
       .needs = {Activity::calls},
       .measure = call_count<SpanKind::graph_launch>},
      {.name = "peak_gpu_memory",
       .summary = "Most memory that the workload held on one device",
       .details =
           "This is what a framework reserved, not what its tensors use. It includes allocations "
           "from before the window, and leaves out the CUDA context. A pool counts with all that "
           "it keeps, unless another process exported it. Memory from `cuMemCreate` counts once, "
           "however often it is mapped. `__device__` and `__managed__` variables count from 1 MiB "
           "each, and those of an unloaded module count until their address is used again. For JAX "
           "this is the pool that XLA reserves, so budget `peak_tensor_memory` there.",
       .unit = Unit::bytes,
       .needs = {Activity::memory},
       .default_budget = DefaultBudget{.allowance = {0.05}, .least = 32e6},
       .measure = peak_gpu_memory,
       .caveat = reserved_by_xla,
       .is_level = true},
  };
}

}  // namespace perfgate
