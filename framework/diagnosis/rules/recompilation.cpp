#include <fmt/format.h>

#include "framework/diagnosis/pause.hpp"
#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {
namespace {

std::string recompilation_advice(const Incident& incident) {
  const auto says = [&](std::string_view words) {
    return incident.why.find(words) != std::string::npos;
  };
  if (incident.what == "a CUDA graph") {
    return "Capture the graph once and replay it: pad inputs to a few shapes, in the same buffers.";
  }
  if (says("new function object")) {
    return "Make the function and its jax.jit once, outside the loop, and pass what varies as "
           "arguments.";
  }
  if (says("size mismatch") || says("stride mismatch") || says(".size()")) {
    return "Pad inputs to a few shapes, or mark that dimension with torch._dynamo.mark_dynamic.";
  }
  if (says("] to ")) {
    return "Pad inputs to a few shapes, and keep their data types the same.";
  }
  if (says("guard")) {
    return "Keep what the guard tests constant, or pass it as a tensor.";
  }
  return incident.why.empty()
             ? "Compile once, before the loop: look for shapes or constants that change, and for "
               "functions that are made anew."
             : "Keep that argument constant, or make it one that is not compiled in.";
}

std::optional<Cause> find_recompilation(const Evidence& evidence) {
  const std::optional<Pause> pause = longer_pause(evidence, pauses::k_compile);
  if (!pause) {
    return std::nullopt;
  }
  const Incident& incident = pause->incident;
  const bool is_more_often = pause->count.rise() > 0;
  Cause cause{
      .headline = "Compiling takes longer.",
      .evidence = {fmt::format("The time in compilations went {}.", growth_of(*pause))},
      .next_step =
          "Look for a compiler's cache that is no longer used, a larger graph or an unrolled loop.",
      .as_symptom = time_text(pause->time.rise()) + " more of compiling",
      .time = pause->time.rise(),
      // Compilers try out kernels, and load what they made.
      .sets_off = {"autotuning", "garbage_collection", "lost_graph", "data_loading_stall",
                   "memory_growth", "allocation_churn", "extra_copy", "added_sync",
                   "layout_conversion", "kernel_swap", "more_launches", "slower_kernel",
                   "host_slowdown"},
      .ranking = Ranking{.during = SpanKind::compile, .deed = "waits for the compiler"}};
  if (!is_more_often) {
    return cause;
  }
  const bool is_again = !incident.why.empty() || pause->count.rise() > 2;
  cause.headline = is_again ? "Code is compiled again and again." : "More code is compiled.";
  cause.next_step = recompilation_advice(incident);
  if (!incident.what.empty()) {
    cause.evidence.push_back(incident.why.empty() ? fmt::format("Most are of {}.", incident.what)
                                                  : fmt::format("{} is compiled again because {}.",
                                                                incident.what, incident.why));
    cause.sites = line_of(incident, "has " + incident.what + " compiled");
  }
  return cause;
}

}  // namespace

Rule recompilation() {
  return {.name = "recompilation",
          .summary = "Code is traced or compiled again",
          .details =
              "More time goes to `torch.compile`, JAX, Triton's compiler or capturing CUDA graphs. "
              "The finding names the function and the reason: the guard that failed, the argument "
              "whose shape or value changed, or a function that is made anew each time.",
          .metrics = {"cpu_time"},
          .find = find_recompilation};
}

}  // namespace perfgate::diagnosis
