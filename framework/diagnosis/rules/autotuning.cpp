#include <fmt/format.h>

#include <algorithm>

#include "framework/diagnosis/kernel_groups.hpp"
#include "framework/diagnosis/pause.hpp"
#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"
#include "framework/sampling/software.hpp"

namespace perfgate::diagnosis {
namespace {

/// A library that tries out its algorithms runs at least this many that it then drops.
constexpr std::size_t k_least_trials = 6;

Cause tuning(double time) {
  return {.headline = "Kernels are autotuned again and again.",
          .as_symptom = time_text(time) + " more of autotuning",
          .time = time,
          .sets_off = {"garbage_collection", "larger_shapes", "data_loading_stall", "memory_growth",
                       "allocation_churn", "extra_copy", "added_sync", "layout_conversion",
                       "kernel_swap", "more_launches", "slower_kernel", "host_slowdown"}};
}

Cause seen_tuning(const Pause& pause) {
  const Incident& incident = pause.incident;
  Cause cause = tuning(pause.time.rise());
  if (pause.count.rise() == 0 || (incident.why.empty() && pause.count.rise() <= 2)) {
    cause.headline = "Autotuning takes longer.";
  }
  cause.evidence = {fmt::format("The time in tunings went {}.", growth_of(pause))};
  cause.next_step =
      "Tune before the loop, try fewer configurations, or keep the results (cache_results=True).";
  if (!incident.why.empty()) {
    cause.evidence.push_back(
        fmt::format("{} is tuned again because its key changes: {}.", incident.what, incident.why));
    cause.next_step =
        "Round the key to a few values, such as powers of two, or take that argument out of it.";
  } else if (!incident.what.empty()) {
    cause.evidence.push_back(fmt::format("Most are of {}.", incident.what));
  }
  cause.ranking = Ranking{.during = SpanKind::autotune, .deed = "waits for the autotuner"};
  cause.sites = line_of(incident, "has " + incident.what + " tuned");
  return cause;
}

Cause inferred_tuning(const Evidence& evidence, const KernelGroup& signs) {
  Cause cause = tuning(std::max(0.0, evidence.arrived().time - evidence.left().time) +
                       evidence.idle().rise());
  cause.headline = "Kernels are likely autotuned again and again.";
  cause.likely = true;
  cause.ranking = Ranking{Ranking::By::gpu_time, current_names(signs.members)};
  return cause;
}

/// cuDNN has no range, but runs each algorithm for a new shape, and waits to time it.
std::optional<Cause> cudnn_tuning(const Evidence& evidence, const Delta& syncs) {
  const Record* settings = evidence.current().find({subjects::k_software, software::k_settings});
  if (settings != nullptr && settings->fact("torch.backends.cudnn.benchmark") == "False") {
    return std::nullopt;
  }
  const KernelGroup tried = gained(evidence, of_class(KernelClass::convolution));
  const KernelGroup dropped = lost(evidence, of_class(KernelClass::convolution));
  if (tried.members.size() < k_least_trials + dropped.members.size() ||
      tried.launches < 2 * dropped.launches || syncs.rise() < tried.launches / 20 ||
      syncs.rise() < static_cast<double>(tried.members.size())) {
    return std::nullopt;
  }
  Cause cause = inferred_tuning(evidence, tried);
  cause.evidence = {
      fmt::format("{} convolution kernels run more often, and syncs went {}, as when cuDNN times "
                  "its algorithms for each new shape.",
                  tried.members.size(), from_to(syncs, Unit::count))};
  cause.next_step = "Pad inputs to a few shapes, or set torch.backends.cudnn.benchmark = False.";
  return cause;
}

/// Triton's benchmarks overwrite the GPU's cache before each launch that they time.
std::optional<Cause> unmarked_triton_tuning(const Evidence& evidence, const Delta& syncs) {
  constexpr double shortest_flush = 30e3;
  const KernelGroup flushes = gained(evidence, [](const KernelMove& kernel) {
    return is_named(kernel, {"fillfunctor<int>"}) &&
           kernel.time.after > shortest_flush * kernel.count.after;
  });
  if (evidence.current().find({subjects::k_pause, pauses::k_autotune}) != nullptr ||
      flushes.launches < std::max(2 * syncs.rise(), evidence.metric("kernel_count").rise() / 4)) {
    return std::nullopt;
  }
  Cause cause = inferred_tuning(evidence, flushes);
  cause.evidence = {
      fmt::format("{} more launches clear the GPU's cache, and syncs went {}, as when Triton times "
                  "a kernel's configurations.",
                  count_text(flushes.launches), from_to(syncs, Unit::count))};
  cause.next_step =
      "Look for an autotune key that changes with each input, and round it to a few values.";
  return cause;
}

std::optional<Cause> find_autotuning(const Evidence& evidence) {
  if (const std::optional<Pause> pause = longer_pause(evidence, pauses::k_autotune)) {
    return seen_tuning(*pause);
  }
  const Delta syncs = evidence.metric("sync_count");
  if (syncs.rise() == 0) {
    return std::nullopt;
  }
  const std::optional<Cause> by_cudnn = cudnn_tuning(evidence, syncs);
  return by_cudnn ? by_cudnn : unmarked_triton_tuning(evidence, syncs);
}

}  // namespace

Rule autotuning() {
  return {.name = "autotuning",
          .summary = "Kernels are benchmarked while the program runs",
          .details =
              "Triton's or Inductor's autotuner runs more, and the finding names the key that "
              "changes. cuDNN's search is inferred from many more convolution kernels and syncs. "
              "XLA's counts as compiling.",
          .metrics = {"kernel_count", "kernel_time", "sync_count"},
          .find = find_autotuning};
}

}  // namespace perfgate::diagnosis
