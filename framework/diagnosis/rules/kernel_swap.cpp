#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "framework/base/text.hpp"
#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"
#include "framework/kernels/kernel_class.hpp"

namespace perfgate::diagnosis {
namespace {

/// Of the time that came. Less than this going is a coincidence.
constexpr double k_least_replaced = 0.01;

bool uses_tensor_cores(const KernelMove* kernel) {
  const std::string name = lower_case(kernel->pair.name());
  const auto has = [&](std::string_view word) { return name.find(word) != std::string::npos; };
  constexpr auto with =
      std::to_array<std::string_view>({"tensorop", "tensor16", "tf32", "hmma", "gmma", "wmma",
                                       "nvjet", "s884", "h884", "1688", "16816"});
  return std::ranges::any_of(with, has) && !has("simt") && !has("ffma");
}

bool is_heavy(KernelClass kind) {
  return kind == KernelClass::matrix_product || kind == KernelClass::convolution ||
         kind == KernelClass::attention;
}

std::optional<Cause> find_kernel_swap(const Evidence& evidence) {
  const KernelGroup& left = evidence.left();
  const KernelGroup& arrived = evidence.arrived();
  if (left.members.empty() || arrived.members.empty() || arrived.time <= left.time ||
      left.time < k_least_replaced * arrived.time) {
    return std::nullopt;
  }
  // One light kernel that became many is lost fusion, which more_launches tells better.
  const KernelClass kind = classify_kernel(left.members.front()->pair.name());
  if (!is_heavy(kind) && arrived.launches >= 2 * left.launches) {
    return std::nullopt;
  }
  Cause cause{.headline = "A slower implementation took over.",
              .evidence = {fmt::format("{} ({}) gave way to {} ({}).", kernels_text(left.members),
                                       time_text(left.time), kernels_text(arrived.members),
                                       time_text(arrived.time))},
              .next_step =
                  "Libraries choose kernels by data type, shape, layout and version: find which of "
                  "those changed.",
              .as_symptom = "other kernels in place of the old",
              .time = arrived.time - left.time,
              .sets_off = {"more_launches", "slower_kernel", "memory_growth", "lost_overlap"},
              .ranking = Ranking{Ranking::By::gpu_time, current_names(arrived.members)}};
  if (uses_tensor_cores(left.members.front()) && !uses_tensor_cores(arrived.members.front()) &&
      is_heavy(classify_kernel(arrived.members.front()->pair.name()))) {
    cause.evidence.emplace_back("By their names, the old used tensor cores and the new do not.");
    cause.next_step =
        "Check that TF32 or mixed precision is still on (set_float32_matmul_precision, autocast), "
        "and that sizes are multiples of 8.";
  } else if (kind == KernelClass::attention) {
    cause.next_step =
        "Fused attention takes only some data types, masks and head sizes: find which input "
        "changed.";
  }
  return cause;
}

}  // namespace

Rule kernel_swap() {
  return {.name = "kernel_swap",
          .summary = "A slower implementation took over",
          .metrics = {"kernel_time", "gpu_busy_time"},
          .find = find_kernel_swap};
}

}  // namespace perfgate::diagnosis
