#include <fmt/format.h>

#include <algorithm>

#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {
namespace {

std::optional<Cause> find_pageable_copy(const Evidence& evidence) {
  // The bytes must have moved over, if perhaps in another data type. New ones are an extra copy.
  const Delta pageable = evidence.metric("pageable_bytes");
  const double unpinned = evidence.sum({subjects::k_copy, {"* pinned"}, k_bytes}).fall();
  if (pageable.rise() == 0 || unpinned < pageable.rise() / 4 || unpinned > pageable.rise() * 4) {
    return std::nullopt;
  }
  const Delta copying = evidence.metric("memcpy_time");
  const double in_calls = evidence.sum(idle_while({IdleCause::pageable_copy})).rise();
  // The call blocks until earlier work is done, so it acts as a sync too.
  const Delta busy = evidence.metric("gpu_busy_time");
  const double lost = std::max(0.0, busy.change() - evidence.metric("kernel_time").change());
  return Cause{
      .headline = "Copies are no longer pinned.",
      .evidence = {fmt::format(
                       "Pageable copies went {}{}, and copy time {}.",
                       from_to(pageable, Unit::bytes),
                       mostly_in(evidence.where({subjects::k_copy, {"* pageable"}, k_bytes})),
                       from_to(copying, Unit::nanoseconds)),
                   "The driver stages them through a buffer of its own, which blocks the "
                   "host and overlaps with nothing."},
      .next_step =
          "Pin the host memory (pin_memory=True or cudaMallocHost), and see that no later "
          "conversion makes a pageable copy of it.",
      .as_symptom = size_text(pageable.rise()) + " more of pageable copies",
      .time = evidence.caused_by_blocking({"copy", "sync"},
                                          lost + in_calls + evidence.added_host_idle()),
      .sets_off = {"added_sync", "lost_overlap", "host_slowdown", "data_loading_stall",
                   "extra_copy"},
      .ranking = Ranking{Ranking::By::pageable_copies}};
}

}  // namespace

Rule pageable_copy() {
  return {.name = "pageable_copy",
          .summary = "Copies that were pinned are pageable",
          .details =
              "Such copies block the host and overlap with nothing. Look for a lost "
              "`pin_memory=True`, or a conversion after the pinning.",
          .metrics = {"pageable_bytes", "memcpy_time"},
          .find = find_pageable_copy};
}

}  // namespace perfgate::diagnosis
