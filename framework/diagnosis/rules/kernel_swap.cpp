#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "framework/base/text.hpp"
#include "framework/diagnosis/kernel_groups.hpp"
#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"
#include "framework/kernels/kernel_class.hpp"

namespace perfgate::diagnosis {
namespace {

/// Of the time that came. Less than this going is a coincidence.
constexpr double k_least_replaced = 0.01;
constexpr double k_dominant = 0.8;

bool uses_tensor_cores(const KernelMove& kernel) {
  return is_named(kernel, {"tensorop", "tensor16", "tf32", "hmma", "gmma", "wmma", "nvjet", "s884",
                           "h884", "1688", "16816"}) &&
         !is_named(kernel, {"simt", "ffma"});
}

bool uses_doubles(const KernelMove& kernel) {
  return is_named(kernel,
                  {"<double", "dgemm", "f64f64", "d884", "float64", "complex128", ", double>"});
}

bool takes_unaligned(const KernelMove& kernel) {
  return is_named(kernel, {"_align1>", "_align2>", "_align1_", "_align2_"});
}

bool adds_at_indices(const KernelMove& kernel) {
  return is_named(kernel, {"indexing_backward"});
}

std::optional<Cause> swap_of(const KernelGroup& left, const KernelGroup& arrived) {
  if (left.members.empty() || arrived.members.empty() || arrived.time <= left.time ||
      left.time < k_least_replaced * arrived.time) {
    return std::nullopt;
  }
  // One kernel that became many is lost fusion or batching, which more_launches tells better,
  // unless the many are only helpers of one that has the time.
  const double too_many = (is_heavy(*left.members.front()) ? 8 : 2) * left.launches;
  const auto has_the_time = [&](const KernelMove* kernel) {
    return kernel->count.rise() < too_many && kernel->time.rise() > k_dominant * arrived.time;
  };
  if (arrived.launches >= too_many && std::ranges::none_of(arrived.members, has_the_time)) {
    return std::nullopt;
  }
  return Cause{
      .headline = "A slower implementation took over.",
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
}

std::optional<Cause> find_kernel_swap(const Evidence& evidence) {
  const KernelGroup went = lost(evidence, is_heavy);
  const KernelGroup came = gained(evidence, is_heavy);
  std::optional<Cause> cause = swap_of(evidence.left(), evidence.arrived());
  // In one layer of many, the old kernels lose too few launches to count as gone.
  if (!cause && went.launches >= came.launches / 2 && came.time >= evidence.arrived().time / 2) {
    cause = swap_of(went, came);
  }
  if (!cause) {
    return std::nullopt;
  }
  const auto grew = [&](const KernelTest& test) {
    return gained(evidence, test).time - lost(evidence, test).time > cause->time / 2;
  };
  if (grew(uses_doubles)) {
    cause->evidence.emplace_back("By their names, the new compute in float64.");
    cause->next_step = "Look for a float64 tensor, as NumPy's arrays are, that promotes the rest.";
  } else if (!went.members.empty() && !came.members.empty() &&
             came.time - went.time > cause->time / 4 && uses_tensor_cores(*went.members.front()) &&
             !uses_tensor_cores(*came.members.front())) {
    cause->evidence.emplace_back("By their names, the old used tensor cores and the new do not.");
    cause->next_step =
        "Check that TF32 or mixed precision is still on (set_float32_matmul_precision, autocast), "
        "and that sizes are multiples of 8.";
  } else if (grew(takes_unaligned)) {
    cause->evidence.emplace_back("By their names, the new are for matrices that are not aligned.");
    cause->next_step =
        "Pad the size that changed, such as a vocabulary, to a multiple of 8 or better 64.";
  } else if (grew(adds_at_indices)) {
    cause->next_step =
        "The backward pass of x[indices] adds equal indices one after another: use index_select or "
        "an embedding.";
  }
  return cause;
}

}  // namespace

Rule kernel_swap() {
  return {.name = "kernel_swap",
          .summary = "A slower implementation took over",
          .details =
              "Kernels went, and slower ones came. If their names show it, the finding says that "
              "tensor cores were lost, or that the new ones compute in float64 or take unaligned "
              "matrices.",
          .metrics = {"kernel_time", "gpu_busy_time"},
          .find = find_kernel_swap};
}

}  // namespace perfgate::diagnosis
