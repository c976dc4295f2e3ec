#include "framework/sampling/redefinitions.hpp"

#include <algorithm>
#include <ranges>

#include "framework/trace/occurrences.hpp"
#include "framework/trace/steps/optimizer_steps.hpp"
#include "probes/wire/markers.hpp"

namespace perfgate {
namespace {

/// By more than GPU times drift anyway.
bool kernels_wait_for_others(const TraceView& window) {
  Nanos all{};
  Nanos own{};
  for (const Kernel* kernel : window.kernels) {
    all += kernel->time.duration();
    own += own_time(*window.trace, *kernel);
  }
  return (all - own) * 500 > all;
}

bool is_migration(const Copy* copy) {
  return copy->host_memory == HostMemory::none &&
         (copy->kind == CopyKind::h2d || copy->kind == CopyKind::d2h);
}

bool syncs_execution_context(const TraceView& window) {
  const Names& names = window.trace->names;
  const auto is_it = [&](NameId name) {
    return names[name].starts_with("cudaExecutionCtxSynchronize");
  };
  // There are far fewer names than calls.
  return std::ranges::any_of(std::views::iota(NameId{0}, static_cast<NameId>(names.size())),
                             is_it) &&
         std::ranges::any_of(window.calls, is_it, &Span::name);
}

bool has_indirect_memory(const Trace& trace) {
  return std::ranges::any_of(spans_of(trace, SpanKind::mark), [&](const Span& mark) {
    return trace.names[mark.name] == wire::k_indirect_memory;
  });
}

bool has_copies_without_direction(const Measurement& measurement) {
  return !measurement.all(subjects::k_copy, "other").empty();
}

/// Kernel time for each unit of busy time, which is above 1 where kernels overlap.
double overlap_in(const Measurement& measurement) {
  const double busy = typical_of(measurement, "gpu_busy_time");
  return busy > 0 ? typical_of(measurement, "kernel_time") / busy : 0;
}

}  // namespace

std::set<std::string> redefined_in(const TraceView& window) {
  std::set<std::string> metrics;
  if (window.trace->work.has_waits && kernels_wait_for_others(window)) {
    metrics.insert({"kernel_time", "nccl_time"});
  }
  if (std::ranges::any_of(window.copies, [](const Copy* copy) { return copy->count > 1; })) {
    metrics.insert("memcpy_count");
  }
  if (std::ranges::any_of(window.copies, is_migration)) {
    metrics.insert({"memcpy_bytes", "memcpy_count", "memcpy_time", "h2d_bytes", "d2h_bytes",
                    "gpu_busy_time", "gpu_idle_fraction"});
  }
  if (syncs_execution_context(window)) {
    metrics.insert({"sync_count", "sync_time"});
  }
  if (has_indirect_memory(*window.trace)) {
    metrics.insert("peak_gpu_memory");
  }
  if (updates_in_parts(*window.trace)) {
    metrics.insert({"step_count", "step_time"});
  }
  if (timed_steps(window).further_wait * 200 > window.extent.length()) {
    metrics.insert("step_time");
  }
  return metrics;
}

bool is_outdated(const Measurement& baseline, const Measurement& current,
                 const std::string& metric) {
  if (baseline.definitions >= current.definitions) {
    return false;
  }
  const bool by_route = metric.ends_with("_bytes") && metric != "memcpy_bytes";
  // The steps that are skipped decide where that window starts.
  const bool window_moved =
      current.window.starts_with("steps") && current.redefined.contains("step_count");
  // Ranks that were merged into one file were taken for one process.
  const bool ranks_split = current.source != "probe" && baseline.all(subjects::k_rank).size() <
                                                            current.all(subjects::k_rank).size();
  // What overlapped may have been waits, which the current side no longer has to show.
  const bool may_hold_waits =
      metric == "kernel_time" && overlap_in(baseline) > 1.03 * std::max(1.0, overlap_in(current));
  return current.redefined.contains(metric) || window_moved || ranks_split || may_hold_waits ||
         (by_route && has_copies_without_direction(baseline));
}

}  // namespace perfgate
