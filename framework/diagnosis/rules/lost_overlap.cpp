#include <fmt/format.h>

#include <algorithm>

#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {
namespace {

std::optional<Cause> find_lost_overlap(const Evidence& evidence) {
  const Delta busy = evidence.metric("gpu_busy_time");
  const Delta kernels = evidence.metric("kernel_time");
  const Delta copies = evidence.metric("memcpy_time");
  // What the operations' sum has beyond their union is the time that they share.
  const double before = kernels.before + copies.before - busy.before;
  const double after = std::max(0.0, kernels.after + copies.after - busy.after);
  // Work that went takes its overlap with it, and work that grew explains its own busy time.
  const double lost = std::min(before - after, busy.rise() - kernels.rise() - copies.rise());
  if (lost <= 0.02 * busy.before) {
    return std::nullopt;
  }
  return Cause{
      .headline = "Work that overlapped now runs in turn.",
      .evidence = {fmt::format(
          "The time that kernels and copies share went from {} to {}, so busy time went {}.",
          time_text(before), time_text(after), from_to(busy, Unit::nanoseconds))},
      .next_step =
          "Check that the work is still on separate streams, none of them the legacy default "
          "stream, and that no event or sync now orders them.",
      .as_symptom = time_text(lost) + " less overlap between streams",
      .time = lost,
      .sets_off = {"host_slowdown", "slower_kernel"}};
}

}  // namespace

Rule lost_overlap() {
  return {.name = "lost_overlap",
          .summary = "Work that ran side by side runs in turn",
          .details =
              "Busy time rose because kernels and copies share less of it. Look for work that "
              "moved to one stream, or to the legacy default stream.",
          .metrics = {"gpu_busy_time"},
          .find = find_lost_overlap};
}

}  // namespace perfgate::diagnosis
