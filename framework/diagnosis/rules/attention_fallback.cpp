#include <fmt/format.h>

#include "framework/diagnosis/kernel_groups.hpp"
#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {
namespace {

/// Empty for a kernel that is of none of PyTorch's.
std::string_view back_end_of(const KernelMove& kernel) {
  if (is_named(kernel, {"cudnn"})) {
    return "cuDNN's attention";
  }
  if (is_named(kernel, {"flash"})) {
    return "flash attention";
  }
  return is_named(kernel, {"fmha_cutlass"}) ? "memory-efficient attention" : "";
}

std::optional<Cause> find_attention_fallback(const Evidence& evidence) {
  const KernelGroup fused = lost(evidence, of_class(KernelClass::attention));
  if (fused.members.empty()) {
    return std::nullopt;
  }
  const KernelGroup other = gained(evidence, of_class(KernelClass::attention));
  const KernelGroup softmax =
      gained(evidence, [](const KernelMove& kernel) { return is_named(kernel, {"softmax"}); });
  const std::string_view was = back_end_of(*fused.members.front());
  const std::string_view is = other.members.empty() ? "" : back_end_of(*other.members.front());
  const bool is_unfused = !softmax.members.empty() && other.launches < fused.launches / 2;
  if (!is_unfused && (was.empty() || is.empty() || was == is)) {
    return std::nullopt;
  }
  const auto any = [](const KernelMove&) { return true; };
  const KernelGroup came = is_unfused ? gained(evidence, any) : other;
  const KernelGroup went = is_unfused ? lost(evidence, any) : fused;
  if (came.time <= went.time) {
    return std::nullopt;
  }
  return Cause{
      .headline =
          is_unfused ? "Attention is no longer fused." : "Attention fell to a slower back end.",
      .evidence = {is_unfused ? fmt::format("{} launches of {} ({}) gave way to separate products "
                                            "and a softmax ({}), as in the math back end.",
                                            count_text(fused.launches), kernels_text(fused.members),
                                            time_text(fused.time), time_text(came.time))
                              : fmt::format("It went from {} ({}) to {} ({}).", was,
                                            time_text(fused.time), is, time_text(came.time))},
      .next_step =
          "Fused kernels take only some data types, head sizes and masks, and need a stride of 1 "
          "in the last dimension of each input and of the mask. "
          "Under sdpa_kernel() with the old back end alone, PyTorch says what rules it out.",
      .as_symptom = "a slower kind of attention",
      .time = came.time - went.time + cost_of_launching(came.launches - went.launches, evidence),
      .sets_off = {"memory_growth", "allocation_churn", "layout_conversion", "kernel_swap",
                   "more_launches", "slower_kernel", "lost_overlap", "host_slowdown"},
      .ranking = Ranking{Ranking::By::gpu_time, current_names(came.members)}};
}

}  // namespace

Rule attention_fallback() {
  return {.name = "attention_fallback",
          .summary = "Attention fell to a slower back end",
          .details =
              "Fused attention gave way to separate products and a softmax, or to a slower fused "
              "back end.",
          .metrics = {"kernel_time", "gpu_busy_time"},
          .find = find_attention_fallback};
}

}  // namespace perfgate::diagnosis
