#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "framework/metrics/groups.hpp"
#include "framework/trace/steps.hpp"
#include "framework/trace/trace_view.hpp"
#include "framework/trace/without_tuning.hpp"

namespace perfgate {
namespace {

/// The levels of one process on one device, in order.
using Levels = std::span<const TensorLevel>;

std::vector<Levels> levels_by_holder(const Trace& trace) {
  const auto holder = [](const TensorLevel& level) {
    return std::pair(level.process, level.device);
  };
  std::vector<Levels> holders;
  for (Levels rest = trace.tensor_levels; !rest.empty();
       rest = rest.subspan(holders.back().size())) {
    holders.emplace_back(rest.begin(), std::ranges::upper_bound(rest, holder(rest[0]), {}, holder));
  }
  return holders;
}

/// Those in force at some instant of `time`.
Levels levels_during(Levels levels, const Interval& time) {
  const auto later = std::ranges::upper_bound(levels, time.start, {}, &TensorLevel::time);
  return {later == levels.begin() ? later : std::prev(later),
          std::ranges::lower_bound(later, levels.end(), time.end, {}, &TensorLevel::time)};
}

std::optional<double> peak_tensor_memory(const TraceView& view) {
  const IntervalSet always({{Nanos::min(), Nanos::max()}});
  std::optional<double> peak;
  for (const Levels levels : levels_by_holder(*view.trace)) {
    const ProcessId process = levels[0].process;
    const IntervalSet open = without_tuning(*view.trace, process, view.while_open(process, always));
    for (const Interval& part : open.parts()) {
      for (const TensorLevel& level : levels_during(levels, part)) {
        peak = std::max(peak.value_or(0), static_cast<double>(level.bytes));
      }
    }
  }
  return peak;
}

/// By how much a step the lowest level rises from the first third of the steps to the second, and
/// from that to the last, whichever is less. Memory that comes once, or comes and goes, gives zero.
std::optional<double> growth_over(std::span<const Interval> steps, Levels levels) {
  const std::size_t third = steps.size() / 3;
  if (third < 2) {
    return std::nullopt;
  }
  const auto lowest_in = [&](std::size_t part) {
    const Levels held =
        levels_during(levels, {steps[part * third].start, steps[(part + 1) * third - 1].end});
    return held.empty()
               ? 0
               : static_cast<double>(std::ranges::min(held, {}, &TensorLevel::bytes).bytes);
  };
  const double middle = lowest_in(1);
  return std::max(0.0, std::min(middle - lowest_in(0), lowest_in(2) - middle)) /
         static_cast<double>(third);
}

std::optional<double> tensor_memory_growth(const TraceView& view) {
  const auto& steps = steps_within(view);
  std::optional<double> fastest;
  for (const Levels levels : levels_by_holder(*view.trace)) {
    if (const auto own = steps.find(levels[0].process); own != steps.end()) {
      fastest = std::max(fastest, growth_over(own->second, levels));
    }
  }
  return fastest;
}

}  // namespace

std::vector<Metric> tensor_metrics() {
  return {
      // Below the least is a library's workspace, which depends on the algorithm that it picks.
      {.name = "peak_tensor_memory",
       .summary = "Most memory in one process's PyTorch tensors or JAX arrays on one device",
       .details =
           "This is what is in use while the window or range is open, apart from the scratch of "
           "compilers and autotuners. For PyTorch it is what `torch.cuda.memory_allocated()` would "
           "give at each allocation. It does not see other allocators than the default one, or "
           "what a CUDA graph uses while it replays. For JAX it is the live arrays as a compiled "
           "function returns, and that function's temporary buffers, since `memory_stats()` "
           "differs between runs. It does not see the allocator's rounding, buffers that only "
           "queued work holds, or calls under `jax_debug_nans`, and among many arrays a small "
           "function is counted only every few calls. It is tested with JAX 0.11, and is absent "
           "with a version that lacks its hooks.",
       .unit = Unit::bytes,
       .noise = Noise::device,
       .needs = {Activity::tensors},
       .default_budget = DefaultBudget{.allowance = {0.05}, .least = 64e6},
       .measure = peak_tensor_memory,
       .lacking = "no PyTorch tensor or JAX array was seen on a GPU",
       .is_level = true},
      {.name = "tensor_memory_growth",
       .summary = "Memory in tensors that each step adds and keeps",
       .details = "The window's steps are cut into thirds. This is the smaller of the two rises in "
                  "the lowest level from one third to the next, for one step. So memory that is "
                  "taken once, or that comes and goes, gives zero.",
       .unit = Unit::bytes,
       .noise = Noise::device,
       .reach = Reach::workload,
       .needs = {Activity::tensors, Activity::ranges},
       .default_budget = DefaultBudget{.allowance = {0.10}, .least = 1e6},
       .measure = tensor_memory_growth,
       .lacking = "it takes 6 steps in the window, with PyTorch tensors or JAX arrays on a GPU",
       .is_level = true},
  };
}

}  // namespace perfgate
