#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "framework/diagnosis/kernel_groups.hpp"
#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {
namespace {

/// Whether the work is the same but for how often it is done.
bool all_grew_alike(const Evidence& evidence, double factor) {
  return std::ranges::all_of(evidence.kernels(), [&](const KernelMove& kernel) {
    return std::abs(kernel.count.after - factor * kernel.count.before) <=
           1 + 0.05 * kernel.count.after;
  });
}

std::optional<Cause> find_more_launches(const Evidence& evidence) {
  const Delta kernels = evidence.metric("kernel_count");
  if (kernels.rise() == 0) {
    return std::nullopt;
  }
  std::vector<const KernelMove*> grown;
  for (const KernelMove& kernel : evidence.kernels()) {
    if (kernel.count.rise() > 0) {
      grown.push_back(&kernel);
    }
  }
  std::ranges::stable_sort(grown, std::greater<>(),
                           [](const KernelMove* kernel) { return kernel->count.rise(); });
  const KernelGroup& left = evidence.left();
  Cause cause{.headline = "More kernels are launched.",
              .evidence = {fmt::format("Kernels went {}{}.", from_to(kernels, Unit::count),
                                       mostly_in(evidence.where(calls_to("launch"))))},
              .next_step = "Batch or fuse the new work, or replay it as a CUDA graph.",
              .as_symptom = count_text(kernels.rise()) + " more kernels",
              .time = std::max(0.0, evidence.arrived().time - left.time) +
                      cost_of_launching(kernels.rise(), evidence),
              .sets_off = {"host_slowdown", "slower_kernel", "memory_growth"},
              .ranking = Ranking{Ranking::By::launches}};
  const double factor = kernels.after / std::max(kernels.before, 1.0);
  if (factor > 1.1 && evidence.kernels().size() > 1 && all_grew_alike(evidence, factor)) {
    cause.evidence.push_back(fmt::format("Every kernel runs {:.2g} times as often.", factor));
    cause.next_step = "Check whether the loop got longer, or its batches smaller.";
    cause.time = std::max(cause.time,
                          std::min(evidence.added_time(), (factor - 1) * evidence.length_before()));
    cause.sets_off.insert(cause.sets_off.end(), {"extra_copy", "added_sync", "data_loading_stall"});
  } else if (!grown.empty() && left.members.empty()) {
    cause.evidence.push_back(fmt::format("The new launches are of {}.", kernels_text(grown)));
    const KernelGroup heavy = gained(evidence, [](const KernelMove& kernel) {
      return is_heavy(kernel) && kernel.count.before > 0;
    });
    if (heavy.time > cause.time / 2) {
      cause.next_step =
          "Kernels that were there before run more often: look for work that is now done twice, as "
          "with recomputation or a lost cache, or in smaller pieces.";
    }
  } else if (!grown.empty()) {
    cause.evidence.push_back(fmt::format(
        "{} launches of {} became {} of {}.", count_text(left.launches), kernels_text(left.members),
        count_text(left.launches + kernels.rise()), kernels_text(grown)));
    cause.next_step = is_named(*left.members.front(), {"multi_tensor_apply"})
                          ? "Restore the fusion: a torch._foreach function in place of a loop over "
                            "tensors, or fused=True or foreach=True in an optimizer."
                          : "Restore the fusion: look for a loop in place of one operator, or for "
                            "code that is no longer compiled.";
  }
  if (gained(evidence, of_class(KernelClass::communication)).time > cause.time / 2) {
    cause.next_step =
        "Most of it is communication: reduce once for each update (no_sync), and in larger "
        "buckets.";
  }
  return cause;
}

}  // namespace

Rule more_launches() {
  return {.name = "more_launches",
          .summary = "More kernels are launched",
          .details =
              "The finding says whether that is new work, a fused kernel that became many, or a "
              "longer loop.",
          .metrics = {"kernel_count", "kernel_time", "gpu_busy_time"},
          .find = find_more_launches};
}

}  // namespace perfgate::diagnosis
