#include <fmt/format.h>

#include <algorithm>

#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {
namespace {

std::optional<Cause> find_lost_graph(const Evidence& evidence) {
  const Delta graphs = evidence.metric("graph_launch_count");
  const Delta launches = evidence.sum(calls_to("launch"));
  // Fewer graphs with nothing in their place are less work.
  if (graphs.fall() == 0 || launches.rise() < graphs.fall()) {
    return std::nullopt;
  }
  constexpr double cost_of_launch = 200e3;
  const double idle =
      evidence.added_host_idle() + evidence.sum(idle_while({IdleCause::allocation})).rise();
  const double longer_kernels =
      std::min(evidence.metric("gpu_busy_time").rise(), 0.25 * evidence.length_before());
  return Cause{
      .headline =
          graphs.after == 0 ? "CUDA graphs are no longer used." : "CUDA graphs are used less.",
      .evidence = {fmt::format("Graph launches went {}, and single launches {}{}.",
                               from_to(graphs, Unit::count), from_to(launches, Unit::count),
                               mostly_in(evidence.where(calls_to("launch"))))},
      .next_step =
          "Frameworks fall back silently on a new shape, a CPU tensor or a changed input: find "
          "what stops the capture or the replay. For torch.compile, TORCH_LOGS=perf_hints says.",
      .as_symptom = count_text(graphs.fall()) + " fewer graph launches",
      .time = std::min(idle, cost_of_launch * launches.rise()) + longer_kernels,
      .sets_off = {"memory_growth", "allocation_churn", "extra_copy", "added_sync", "kernel_swap",
                   "more_launches", "slower_kernel", "lost_overlap", "host_slowdown",
                   "data_loading_stall"},
      .ranking = Ranking{.by = Ranking::By::launches, .blames_fork = true}};
}

}  // namespace

Rule lost_graph() {
  return {
      .name = "lost_graph",
      .summary = "Work that ran as CUDA graphs is launched kernel by kernel",
      .details =
          "Frameworks fall back from graphs silently, for example on a new shape or a CPU tensor.",
      .metrics = {"graph_launch_count"},
      .find = find_lost_graph};
}

}  // namespace perfgate::diagnosis
