#include <fmt/format.h>

#include <algorithm>

#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"
#include "framework/sampling/software.hpp"
#include "probes/wire/markers.hpp"

namespace perfgate::diagnosis {
namespace {

constexpr const char* k_read_seldom =
    "Keep the value on the GPU, and read it once every so many steps.";

/// JAX waits for a result on a lock of its own, so that only the copy shows.
std::optional<Cause> reads_of_jax(const Evidence& evidence) {
  const Record* libraries = evidence.current().find({subjects::k_software, software::k_libraries});
  const Delta reads = evidence.sum({subjects::k_copy, {"d2h*"}, k_count});
  if (libraries == nullptr || !libraries->facts.contains("jax") || reads.rise() == 0 ||
      evidence.metric("memcpy_bytes").change() > k_size_of_value * reads.rise()) {
    return std::nullopt;
  }
  // After a read, the host has to dispatch a whole step before the GPU has work again.
  constexpr double cost_of_dispatch = 5e6;
  return Cause{.headline = "The host waits for the GPU more often.",
               .evidence = {fmt::format(
                   "Reads of a few bytes went {}, as with float(), .item() or printing an array.",
                   from_to(reads, Unit::count))},
               .next_step = k_read_seldom,
               .as_symptom = count_text(reads.rise()) + " more values read back",
               .time = std::min(evidence.added_host_idle(), cost_of_dispatch * reads.rise()),
               .likely = true,
               .sets_off = {"extra_copy", "lost_overlap", "host_slowdown"},
               .ranking = Ranking{Ranking::By::host_time}};
}

std::optional<Cause> find_added_sync(const Evidence& evidence) {
  const Delta syncs = evidence.metric("sync_count");
  if (syncs.rise() == 0) {
    return reads_of_jax(evidence);
  }
  // The GPU drains in the sync, and idles after it while the host catches up.
  const double idle =
      evidence.added_host_idle() + evidence.sum(idle_while({IdleCause::data})).rise();
  const std::string range = evidence.where(calls_to("sync"));
  Cause cause{
      .headline = "The host waits for the GPU more often.",
      .evidence = {fmt::format("Syncs went {}{}, and the GPU has nothing queued after each.",
                               from_to(syncs, Unit::count), mostly_in(range))},
      .next_step =
          "Remove the new synchronisation, or wait for an event on the GPU instead. "
          "sync_count = { max = 0 } on the range keeps it out.",
      .as_symptom = count_text(syncs.rise()) + " more syncs",
      .time = evidence.caused_by_blocking({"sync", "copy"}, idle),
      .sets_off = {"lost_overlap", "host_slowdown"},
      .ranking = Ranking{Ranking::By::syncs}};
  if (const double launches = evidence.sum(calls_to("launch")).after;
      launches > 0 && syncs.rise() >= 0.9 * launches) {
    cause.evidence.emplace_back("That is one for each launch or more.");
  }
  if (evidence.metric("data_wait_time").rise() < cause.time / 2) {
    cause.sets_off.emplace_back("data_loading_stall");
  }
  const double reads = evidence.sum({subjects::k_copy, {"d2h*"}, k_count}).rise();
  if (evidence.metric("memcpy_bytes").change() <= k_size_of_value * syncs.rise()) {
    cause.sets_off.insert(cause.sets_off.end(), {"extra_copy", "pageable_copy"});
    if (reads >= syncs.rise() / 2) {
      cause.evidence.emplace_back(
          "They read a few bytes back, as .item(), printing a tensor, branching on one or indexing "
          "with a mask does.");
      cause.next_step =
          range.starts_with(wire::k_optimizer_step)
              ? "An optimizer reads back step counters and learning rates that are on the GPU: "
                "keep them on the CPU, or pass fused=True or capturable=True."
              : k_read_seldom;
      // What is read is usually computed by a kernel or two.
      cause.sets_off.emplace_back("more_launches");
    } else if (evidence.sum({subjects::k_copy, {"h2d pageable"}, k_count}).rise() >=
               syncs.rise() / 2) {
      cause.evidence.emplace_back(
          "They follow uploads of a few bytes, as torch.tensor(x, device=...) or indexing with a "
          "list does.");
      cause.next_step = "Make that tensor once, outside the loop, or pass a plain number.";
    }
  }
  return cause;
}

}  // namespace

Rule added_sync() {
  return {.name = "added_sync",
          .summary = "The host waits for the GPU more often",
          .details =
              "The GPU drains in each sync, and idles while the host catches up. Syncs that come "
              "with copies of a few bytes are `.item()` and its like. Keep the value on the GPU, "
              "and read it seldom.",
          .metrics = {"sync_count", "sync_time"},
          .find = find_added_sync};
}

}  // namespace perfgate::diagnosis
