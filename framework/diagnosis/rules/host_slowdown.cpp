#include <fmt/format.h>

#include <algorithm>

#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {
namespace {

/// Host times move by this much on their own.
constexpr double k_least_host_slowdown = 0.08;

Cause slower_without_gpu(const Evidence& evidence, double time) {
  const std::string range = evidence.where({subjects::k_range});
  Cause cause{.headline = "Host code takes longer.",
              .evidence = {fmt::format("The window went {}.",
                                       from_to(evidence.metric("wall_time"), Unit::nanoseconds))},
              .time = time,
              .ranking = Ranking{Ranking::By::host_time}};
  if (!range.empty()) {
    const Delta own = evidence.sum({subjects::k_range}, range);
    cause.share = std::min(1.0, own.change() / time);
    cause.evidence.push_back(fmt::format("{} of that is in '{}', which went {}.",
                                         percent_text(*cause.share), range,
                                         from_to(own, Unit::nanoseconds)));
  }
  cause.next_step =
      fmt::format("Profile {} with perf or py-spy.", range.empty() ? "the program" : "that range");
  return cause;
}

std::optional<Cause> find_host_slowdown(const Evidence& evidence) {
  using enum IdleCause;
  const Query behind =
      idle_while({loading, launch, os, host, autotuning, garbage_collection, file_io});
  const double time =
      evidence.has_gpu() ? evidence.sum(behind).rise() : evidence.metric("wall_time").rise();
  // Idle time that only took the place of work that went is no slowdown.
  if (std::min(time, evidence.added_time()) <= k_least_host_slowdown * evidence.length_before()) {
    return std::nullopt;
  }
  if (!evidence.has_gpu()) {
    return slower_without_gpu(evidence, time);
  }
  const IdleCause most = std::ranges::max({loading, launch, os, host}, {}, [&](IdleCause cause) {
    return evidence.sum(idle_while({cause})).change();
  });
  const Query part = idle_while({most});
  const double share = std::min(1.0, time / std::max(time, evidence.idle().change()));
  Cause cause{.headline = most == loading ? "Compiling or loading modules stalls the GPU."
                                          : "The host keeps the GPU waiting.",
              .evidence = {fmt::format(
                  "{} of the added idle time ({}) is on the host. The part spent {}{} went {}{}.",
                  percent_text(share), time_text(evidence.idle().change()),
                  most == host ? "in " : "", k_idle_cause_phrases.of(most),
                  from_to(evidence.sum(part), Unit::nanoseconds), mostly_in(evidence.where(part)))},
              .next_step =
                  "Profile the host with perf or py-spy; NVTX ranges around suspects narrow this "
                  "finding down.",
              .time = time,
              .share = share,
              .ranking = Ranking{Ranking::By::host_time}};
  if (most == loading) {
    cause.next_step =
        "Look for shapes or constants that change and cause recompilation; for torch.compile, "
        "TORCH_LOGS=recompiles says.";
  } else if (most == launch) {
    cause.next_step =
        "Launches take longer: check for CUDA_LAUNCH_BLOCKING, a debug build, and other threads in "
        "the driver.";
  }
  return cause;
}

}  // namespace

Rule host_slowdown() {
  return {.name = "host_slowdown",
          .summary = "Host code takes longer",
          .metrics = {"cpu_time"},
          .find = find_host_slowdown};
}

}  // namespace perfgate::diagnosis
