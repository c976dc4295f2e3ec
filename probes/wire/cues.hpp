#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "probes/wire/records.hpp"

/// How the runner has a program pause at a chosen event, so that several can be alive while only
/// one is measured. All processes of a run map one `CueBoard`, and count events on it.
///
/// The thread that counts the event which is `awaited` lets the GPU finish, fills in the board,
/// writes a byte to the FIFO `k_paused_file`, and reads one from `k_resume_file`. That read also
/// returns if the runner is gone.
namespace perfgate::wire {

/// Names the folder of the three files. Without it, nothing is counted.
inline constexpr const char* k_cues_variable = "PERFGATE_CUES";
inline constexpr const char* k_board_file = "/cues.board";
inline constexpr const char* k_paused_file = "/cues.paused";
inline constexpr const char* k_resume_file = "/cues.resume";

/// A sort of event, of which a run's are numbered from 1.
struct Cue {
  enum class Kind : std::uint32_t {
    none,
    /// A process is about to initialise CUDA.
    cuda,
    /// A range that matches `pattern` is about to open, or has closed.
    range,
    /// A kernel is about to be launched, or a graph.
    kernel,
    graph,
  };

  Kind kind{};
  /// For fnmatch.
  std::array<char, 1024> pattern{};
  std::atomic<std::uint64_t> count;
  /// The event to pause at, and the one whose time is to be noted. Zero for none.
  std::atomic<std::uint64_t> awaited;
  std::atomic<std::uint64_t> noted;
  std::atomic<Time> noted_time;
};

struct CueBoard {
  /// For the ends of the window, and for the steps within it.
  Cue hold;
  Cue step;

  /// Of the latest pause: who made it, when the GPU had finished, and when it went on.
  std::atomic<std::int32_t> process;
  std::atomic<std::int32_t> thread;
  std::atomic<Time> paused;
  std::atomic<Time> resumed;
};

}  // namespace perfgate::wire
