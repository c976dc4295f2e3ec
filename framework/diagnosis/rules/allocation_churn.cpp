#include <fmt/format.h>

#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {
namespace {

std::optional<Cause> find_allocation_churn(const Evidence& evidence) {
  const Delta allocations = evidence.metric("alloc_count");
  if (allocations.rise() == 0) {
    return std::nullopt;
  }
  const Delta frees = evidence.sum(calls_to("free"));
  const bool churns = allocations.rise() > 2 && frees.rise() >= allocations.rise() / 2;
  // Freeing waits for the GPU, so host and GPU may stop overlapping too.
  const double in_calls = evidence.sum(idle_while({IdleCause::allocation})).rise();
  const Delta calls = evidence.sum({subjects::k_call, {"alloc", "free"}});
  Cause cause{
      .headline = churns ? "Memory is allocated and freed again and again."
                         : "Memory is allocated more often.",
      .evidence = {fmt::format("Allocations went {} and frees {}{}. Time in those calls went {}.",
                               from_to(allocations, Unit::count), from_to(frees, Unit::count),
                               mostly_in(evidence.where(calls_to("alloc"))),
                               from_to(calls, Unit::nanoseconds))},
      .next_step =
          churns ? "Reuse buffers, or let a caching allocator keep them: look for empty_cache() or "
                   "cudaFree in the loop."
                 : "Allocate before the loop, or warm up until the allocator's cache is full.",
      .as_symptom = count_text(allocations.rise()) + " more allocations",
      .time = evidence.caused_by_blocking({"alloc", "free"}, in_calls + evidence.added_host_idle()),
      .sets_off = {"host_slowdown", "lost_overlap"},
      .ranking = Ranking{Ranking::By::allocations}};
  // A caching allocator asks for memory wherever it runs out. The fault is where it was emptied.
  if (churns && has_samples(evidence.current(), "peak_tensor_memory")) {
    cause.ranking = Ranking{Ranking::By::frees};
  }
  if (churns) {
    cause.sets_off.insert(cause.sets_off.end(),
                          {"added_sync", "data_loading_stall", "slower_kernel"});
  }
  return cause;
}

}  // namespace

Rule allocation_churn() {
  return {.name = "allocation_churn",
          .summary = "Memory is allocated and freed again and again",
          .details =
              "There are more allocation calls. If there are as many frees, look for "
              "`empty_cache()` or `cudaFree` in the loop, since each free also waits for the GPU.",
          .metrics = {"alloc_count"},
          .find = find_allocation_churn};
}

}  // namespace perfgate::diagnosis
