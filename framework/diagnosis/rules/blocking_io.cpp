#include <fmt/format.h>

#include <algorithm>

#include "framework/diagnosis/host_samples.hpp"
#include "framework/diagnosis/pause.hpp"
#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {
namespace {

/// The hook marks only the calls of a few libraries.
std::optional<Cause> sampled_io(const Evidence& evidence) {
  const double share = added_host_time(evidence).at_file_calls;
  if (share <= 0.5) {
    return std::nullopt;
  }
  return Cause{.headline = "The program waits for files.",
               .evidence = {"Most of the added host time is at lines that write or read a file."},
               .next_step = "Do that less often or with less data, or on another thread.",
               .time = share * (evidence.has_gpu() ? evidence.added_host_idle()
                                                   : evidence.metric("wall_time").rise()),
               .likely = true,
               .sets_off = {"data_loading_stall", "extra_copy", "added_sync", "host_slowdown"},
               .ranking = Ranking{.deed = "writes or reads a file"}};
}

std::optional<Cause> find_blocking_io(const Evidence& evidence) {
  const std::optional<Pause> pause = longer_pause(evidence, pauses::k_file_io);
  if (!pause) {
    return sampled_io(evidence);
  }
  const std::string what = pause->incident.what.empty() ? "file I/O" : pause->incident.what;
  const bool reads = what.find("load") != std::string::npos;
  // Saving first waits for work that was queued anyway.
  const double stalled = evidence.has_gpu()
                             ? evidence.sum(idle_while({IdleCause::file_io})).rise() +
                                   evidence.metric("memcpy_time").rise()
                             : pause->time.rise();
  return Cause{
      .headline = reads ? "The program waits for files to be read."
                        : "The program waits for files to be written.",
      .evidence = {fmt::format("The time in calls such as {} went {}.", what, growth_of(*pause))},
      .next_step =
          reads ? "Read once, before the loop, or ahead of time on another thread."
                : "Save less or less often, or copy to the host and write on another thread.",
      .as_symptom = time_text(pause->time.rise()) + " more of file I/O",
      .time = std::min(stalled, pause->time.rise()),
      .sets_off = {"garbage_collection", "data_loading_stall", "extra_copy", "pageable_copy",
                   "added_sync", "lost_overlap", "host_slowdown"},
      .ranking = Ranking{.during = SpanKind::file_io, .deed = "waits for " + what},
      .sites = line_of(pause->incident, "calls " + what)};
}

}  // namespace

Rule blocking_io() {
  return {.name = "blocking_io",
          .summary = "The program waits for a file to be written or read",
          .details =
              "The main thread, or one that launches, spends longer in `torch.save`, `torch.load`, "
              "a distributed checkpoint, safetensors or NumPy's files. Other I/O is inferred from "
              "the text of the slower lines.",
          .metrics = {"cpu_time"},
          .find = find_blocking_io};
}

}  // namespace perfgate::diagnosis
