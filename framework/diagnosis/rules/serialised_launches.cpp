#include <fmt/format.h>

#include <algorithm>

#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"
#include "framework/sampling/driver_habits.hpp"
#include "framework/sampling/software.hpp"

namespace perfgate::diagnosis {
namespace {

std::optional<Cause> find_serialised_launches(const Evidence& evidence) {
  // A short kernel on an idle GPU can end before its call returns.
  constexpr double nearly_all = 0.95;
  constexpr double by_chance = 0.6;
  const Delta awaited = evidence.figure({subjects::k_driver, driver_habits::k_awaited},
                                        driver_habits::k_share, Noise::host);
  const Delta in_calls = evidence.sum({subjects::k_call, {"launch"}});
  if (awaited.after < nearly_all || awaited.before > by_chance || in_calls.rise() == 0) {
    return std::nullopt;
  }
  const Record* settings = evidence.current().find({subjects::k_software, software::k_settings});
  const bool is_set = (settings != nullptr && settings->fact("CUDA_LAUNCH_BLOCKING") == "1") ||
                      evidence.current().env.contains("CUDA_LAUNCH_BLOCKING");
  const double lost_overlap =
      evidence.metric("gpu_busy_time").change() - evidence.metric("kernel_time").change();
  return Cause{
      .headline = "Each launch waits for its kernel to end.",
      .evidence = {fmt::format(
                       "{} of launches return only after their kernel has ended; {} did before.",
                       percent_text(awaited.after), percent_text(awaited.before)),
                   is_set ? "CUDA_LAUNCH_BLOCKING is set."
                          : "The host and the GPU therefore work in turn."},
      .next_step = is_set ? "Unset it: it is for debugging."
                          : "Look for CUDA_LAUNCH_BLOCKING=1, in the program or its environment, "
                            "and for a debugger or sanitizer.",
      .as_symptom = "launches that wait for their kernels",
      .time = std::min(in_calls.rise(), evidence.idle().rise() + std::max(0.0, lost_overlap)),
      .sets_off = {"environment_changed", "data_loading_stall", "lost_overlap", "host_slowdown"}};
}

}  // namespace

Rule serialised_launches() {
  return {.name = "serialised_launches",
          .summary = "Each launch waits for its kernel to end",
          .details =
              "Launch calls return only once their kernels have ended, as they do under "
              "`CUDA_LAUNCH_BLOCKING=1`.",
          .metrics = {"gpu_idle_fraction"},
          .find = find_serialised_launches};
}

}  // namespace perfgate::diagnosis
