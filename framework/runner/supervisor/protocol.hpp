#pragma once

#include <cstdint>

/// How the runner talks to the supervisor, a small program that stands between it and a workload:
///
///     perfgate-supervisor TIMEOUT_NS attached|detached SCRATCH SHARED FOLDER COMMAND...
///
/// As a subreaper it inherits every orphan, so it can end the whole tree, even if the runner is
/// killed; it then also removes the folders SCRATCH and SHARED, which may be "". It is a program of
/// its own because Linux starts a child's peak resident set at its parent's, and the runner's may
/// be large.
namespace perfgate::supervisor {

/// The descriptor to which it writes one `Result`.
inline constexpr int k_result_descriptor = 3;

/// An attached workload stays in the terminal's process group; a detached one gets a group in a
/// new session, which the supervisor leads.
inline constexpr const char* k_attached = "attached";
inline constexpr const char* k_detached = "detached";

/// Becomes the workload's LD_PRELOAD, which would otherwise apply to the supervisor too.
inline constexpr const char* k_preload_variable = "PERFGATE_PRELOAD";

enum class Ending : std::int32_t {
  exited,
  signalled,
  timed_out,
  interrupted,
  no_folder,
  no_program
};

/// The processes that outlived the command.
struct Leftovers {
  /// How many were running, or sleeping on a timer, a moment after its end.
  std::int32_t unfinished = 0;
  /// Whether any had to be ended, and whether they were at work until then.
  bool were_ended = false;
  bool were_working = false;
};

struct Result {
  Ending ending = Ending::exited;
  /// The exit status, the signal or the errno.
  std::int32_t code = 0;
  /// Nanoseconds of CLOCK_REALTIME.
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::int64_t cpu_time = 0;
  std::int64_t peak_rss = 0;
  Leftovers leftovers;
};

}  // namespace perfgate::supervisor
