#pragma once

#include <atomic>
#include <deque>
#include <future>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <vector>

#include "framework/runner/sources/record.hpp"
#include "framework/runner/turns/cue_channel.hpp"
#include "framework/runner/turns/first_run.hpp"
#include "framework/runner/turns/stopped_tree.hpp"
#include "framework/runner/turns/threads.hpp"
#include "framework/runner/turns/written_files.hpp"
#include "framework/trace/without_pauses.hpp"

namespace perfgate {

/// Runs that were alive together did not behave as one alone does. `what` is a phrase.
struct Collision : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One of them made no progress.
struct Hang : Collision {
  Hang() : Collision("a run hung beside one that was paused, as if on a lock or a port") {}
};

/// A run that goes from pause to pause as it is told, attended by a thread of its own.
class PausedRun {
 public:
  /// It pauses at any hold of `first`, which must outlive it, and before the steps at `turns`,
  /// which are indices into its bounds.
  PausedRun(Launch launch, Capture capture, const FirstRun& first,
            std::span<const std::size_t> turns);
  PausedRun(const PausedRun&) = delete;
  PausedRun& operator=(const PausedRun&) = delete;
  /// Ends the program if it still runs.
  ~PausedRun();

  bool has_hold() const { return first_->hold.has_value(); }
  bool has_ended() const { return recording_.has_value(); }
  /// Whether all that is measured is behind it.
  bool is_measured() const;
  /// How long it may take from one pause to the next, with the machine to itself.
  Nanos patience() const;

  /// Starts it, or has it go on to its next pause; where `other` left off, if that is given.
  void go(const PausedRun* other = nullptr);
  /// Has it go on without further pauses, if it was started.
  void release();

  /// Returns once none of `runs` is going. Throws a Hang if that takes longer than `patience`, and
  /// a Collision if one fails or cannot be stopped.
  static void await(std::span<PausedRun* const> runs, Nanos patience);

  /// Once it has ended. Throws a Collision if it was not held as planned.
  Recording take_recording();
  const std::vector<Pause>& pauses() const { return pauses_; }
  const TimeInTurns& time_in_turns() const { return threads_.time_in_turns(); }
  /// The files that it had open to overwrite when it first paused.
  const std::map<FileId, Path>& written_files() const { return written_; }

 private:
  struct Stop {
    wire::Cue* cue;
    std::uint64_t event;
    /// If a turn starts here: its steps, and the event that ends the first.
    int steps = 0;
    std::uint64_t first_step_end = 0;
  };

  void await_next_stop();
  void start_turn(const PausedRun* other);
  void on_signal();
  void close_last_pause();

  Launch launch_;
  Capture capture_;
  const FirstRun* first_;
  TemporaryFolder spool_;
  CueChannel channel_;
  /// Those to come, and the one that it is at or has last left.
  std::deque<Stop> stops_;
  Stop last_stop_{};
  std::vector<Pause> pauses_;
  std::optional<StoppedTree> stopped_;
  ThreadWatch threads_;
  std::map<FileId, Path> written_;
  std::optional<Recording> recording_;

  // The attending thread reads these.
  std::atomic<bool> is_going_ = false;
  std::atomic<bool> is_past_stops_ = false;
  std::atomic<bool> must_end_ = false;
  std::future<Recording> attending_;
};

}  // namespace perfgate
