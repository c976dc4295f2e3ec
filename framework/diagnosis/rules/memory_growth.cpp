#include <fmt/format.h>

#include <algorithm>

#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {
namespace {

/// Less than this is the allocator's rounding, or a library's workspace.
constexpr double k_least_growth = 0.01;
constexpr double k_least_host_growth = 0.05;
constexpr double k_least_tensor_growth = 0.03;
/// Bytes a step. Less is a history of losses, or the like.
constexpr double k_least_leak = 100e3;

constexpr const char* k_look_for_larger =
    "Look for larger or longer-lived tensors: a wider data type, saved activations, a new "
    "workspace.";

std::optional<Cause> host_growth(const Evidence& evidence) {
  const Delta resident = evidence.metric("peak_rss");
  if (resident.rise() <= k_least_host_growth * resident.before) {
    return std::nullopt;
  }
  return Cause{
      .headline = "More host memory is held.",
      .evidence = {fmt::format("The largest process's resident set went {}.",
                               from_to(resident, Unit::bytes))},
      .next_step = "Look for a new cache, or for results that are collected and never dropped.",
      .as_symptom = size_text(resident.rise()) + " more of host memory",
      .ranking = Ranking{Ranking::By::memory}};
}

/// Says nothing where that is a pool which was reserved ahead.
Delta device_peak(const Evidence& evidence) {
  const Series* peak = find_series(evidence.current(), "peak_gpu_memory");
  return peak != nullptr && peak->remark.empty() ? evidence.metric("peak_gpu_memory") : Delta();
}

std::optional<Cause> tensor_growth(const Evidence& evidence) {
  const Delta peak = evidence.metric("peak_tensor_memory");
  const Delta growth = evidence.metric("tensor_memory_growth");
  const bool leaks = growth.rise() > std::max(k_least_leak, k_least_tensor_growth * growth.before);
  if (!leaks && peak.rise() <= k_least_tensor_growth * peak.before) {
    return std::nullopt;
  }
  Cause cause{.headline = leaks ? "Tensors pile up with each step." : "Tensors take more memory.",
              .evidence = {fmt::format("Their peak went {}.", from_to(peak, Unit::bytes))},
              .next_step = leaks ? "Look for what each step keeps, such as a loss or an output "
                                   "that is stored without detach()."
                                 : k_look_for_larger,
              .as_symptom = size_text(peak.rise()) + " more in tensors",
              .ranking = Ranking{Ranking::By::memory}};
  if (leaks) {
    cause.evidence.push_back(
        fmt::format("What a step adds and keeps went {}.", from_to(growth, Unit::bytes)));
  }
  return cause;
}

std::optional<Cause> device_growth(const Evidence& evidence) {
  const Delta peak = device_peak(evidence);
  if (peak.rise() <= k_least_growth * peak.before) {
    return std::nullopt;
  }
  Cause cause{.headline = "More GPU memory is held.",
              .evidence = {fmt::format("The peak went {}.", from_to(peak, Unit::bytes))},
              .next_step = k_look_for_larger,
              .as_symptom = size_text(peak.rise()) + " more of GPU memory",
              .ranking = Ranking{Ranking::By::memory}};
  constexpr double least_pattern = 3;
  const double allocations = evidence.metric("alloc_count").rise();
  const double kept = allocations - evidence.sum(calls_to("free")).change();
  if (kept > allocations / 2 && allocations > 0) {
    cause.time = evidence.sum(idle_while({IdleCause::allocation})).rise();
    cause.sets_off = {"allocation_churn"};
  }
  if (kept >= least_pattern) {
    cause.evidence.push_back(fmt::format("{} more allocations are not freed within the window{}.",
                                         count_text(kept),
                                         mostly_in(evidence.where(calls_to("alloc")))));
    cause.next_step =
        "It grows as the program runs: look for buffers or tensors that each step keeps, such as a "
        "loss that is stored without detach().";
  }
  return cause;
}

std::optional<Cause> find_memory_growth(const Evidence& evidence) {
  std::optional<Cause> on_device = device_growth(evidence);
  std::optional<Cause> in_tensors = tensor_growth(evidence);
  if (in_tensors && on_device) {
    in_tensors->evidence.push_back(fmt::format("The memory held on the GPU went {}.",
                                               from_to(device_peak(evidence), Unit::bytes)));
    in_tensors->time = on_device->time;
    in_tensors->sets_off = on_device->sets_off;
  }
  if (in_tensors) {
    return in_tensors;
  }
  return on_device ? on_device : host_growth(evidence);
}

}  // namespace

Rule memory_growth() {
  return {.name = "memory_growth",
          .summary = "More memory is held",
          .details =
              "The peak of tensor memory, of GPU memory or of the resident set rose. Tensors that "
              "each step keeps, or allocations that are not freed within the window, suggest a "
              "leak. A line that keeps memory alive need not allocate any, so the finding names "
              "the changed lines that were seen to run, if there are at most three.",
          .metrics = {"peak_gpu_memory", "peak_tensor_memory", "tensor_memory_growth", "peak_rss"},
          .find = find_memory_growth};
}

}  // namespace perfgate::diagnosis
