#include <fmt/format.h>

#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {
namespace {

/// Less than this is the allocator's rounding, or a library's workspace.
constexpr double k_least_growth = 0.01;
constexpr double k_least_host_growth = 0.05;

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
      .as_symptom = size_text(resident.rise()) + " more of host memory"};
}

std::optional<Cause> find_memory_growth(const Evidence& evidence) {
  const Delta peak = evidence.metric("peak_gpu_memory");
  if (peak.rise() <= k_least_growth * peak.before) {
    return host_growth(evidence);
  }
  Cause cause{.headline = "More GPU memory is held.",
              .evidence = {fmt::format("The peak went {}.", from_to(peak, Unit::bytes))},
              .next_step =
                  "Look for larger or longer-lived tensors: a wider data type, saved activations, "
                  "a new workspace.",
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

}  // namespace

Rule memory_growth() {
  return {.name = "memory_growth",
          .summary = "More memory is held",
          .metrics = {"peak_gpu_memory", "peak_rss"},
          .find = find_memory_growth};
}

}  // namespace perfgate::diagnosis
