#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "framework/diagnosis/host_samples.hpp"
#include "framework/diagnosis/kernel_groups.hpp"
#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {
namespace {

bool reorders_channels(const KernelMove& kernel) {
  return is_named(kernel, {"nchwtonhwc", "nhwctonchw", "tensortransform"});
}

constexpr const char* k_copied = "Tensors are copied to another layout or data type.";
constexpr const char* k_look_for_copies =
    "Look for contiguous(), clone(), a reshape after a transpose, or a cast. Make the tensor in "
    "the form that it is used in.";

void explain_conversion(Cause& cause, const KernelMove& kernel) {
  if (reorders_channels(kernel)) {
    cause.headline = "Tensors are converted between NCHW and NHWC.";
    cause.next_step =
        "Keep the model and its input in one layout: memory_format=torch.channels_last for both, "
        "with nothing between that undoes it.";
  } else if (is_named(kernel, {"catarray", "concatenate", "_cat"})) {
    cause.headline = "Tensors are concatenated more often.";
    cause.next_step = "Allocate the result once, and write each part into its place.";
  } else {
    cause.headline = k_copied;
    cause.next_step = k_look_for_copies;
  }
}

std::optional<Cause> conversion_on_host(const Evidence& evidence) {
  constexpr auto converting = std::to_array<std::string_view>(
      {"aten::clone", "aten::contiguous", "aten::flatten", "aten::reshape", "aten::to"});
  const AddedHostTime added = added_host_time(evidence);
  if (std::ranges::count(converting, added.operator_name) == 0) {
    return std::nullopt;
  }
  return Cause{.headline = k_copied,
               .evidence = {fmt::format("Most of the added time is in {}, which computes nothing.",
                                        added.operator_name)},
               .next_step = k_look_for_copies,
               .time = added.in_operator * evidence.metric("wall_time").rise(),
               .sets_off = {"memory_growth", "host_slowdown"},
               .ranking = Ranking{Ranking::By::host_time}};
}

std::optional<Cause> find_layout_conversion(const Evidence& evidence) {
  if (!evidence.has_gpu()) {
    return conversion_on_host(evidence);
  }
  const KernelGroup came = gained(evidence, of_class(KernelClass::conversion));
  const KernelGroup went = lost(evidence, of_class(KernelClass::conversion));
  const double time = came.time - went.time;
  const double launches = came.launches - went.launches;
  const double added = evidence.metric("kernel_time").rise();
  if (time <= 0 || launches <= 0) {
    return std::nullopt;
  }
  // A convolution in the wrong layout also gets slower kernels.
  const bool of_channels = reorders_channels(*came.members.front());
  if (time < added * (of_channels ? 0.25 : 0.6) ||
      (added == 0 && launches < 0.8 * evidence.metric("kernel_count").change())) {
    return std::nullopt;
  }
  Cause cause{
      .evidence = {fmt::format("{} more launches of {} compute nothing, and take {}.",
                               count_text(launches), kernels_text(came.members), time_text(time))},
      .as_symptom = count_text(launches) + " more conversions",
      .time = time + cost_of_launching(launches, evidence),
      .sets_off = {"memory_growth", "kernel_swap", "more_launches", "slower_kernel",
                   "host_slowdown"},
      .ranking = Ranking{Ranking::By::gpu_time, current_names(came.members)}};
  if (of_channels) {
    const KernelTest convolves = of_class(KernelClass::convolution);
    cause.time += std::max(0.0, gained(evidence, convolves).time - lost(evidence, convolves).time);
  }
  explain_conversion(cause, *came.members.front());
  return cause;
}

}  // namespace

Rule layout_conversion() {
  return {.name = "layout_conversion",
          .summary = "Tensors are converted to another layout or type",
          .details =
              "Much of the added time is in new kernels that compute nothing: conversions between "
              "NCHW and NHWC, casts, contiguous copies or concatenations. Without a GPU, it is in "
              "such operators.",
          .metrics = {"kernel_count", "kernel_time", "gpu_busy_time"},
          .find = find_layout_conversion};
}

}  // namespace perfgate::diagnosis
