#pragma once

#include <sys/types.h>

#include <map>
#include <vector>

#include "framework/base/units.hpp"

namespace perfgate {

/// A thread, and the processor that it last ran on.
struct Placed {
  pid_t thread = 0;
  int processor = 0;
};

/// How a run spent its turns. Busy is on a processor, or ready for one.
struct TimeInTurns {
  std::chrono::duration<double> wall{};
  std::chrono::duration<double> stepping_thread_busy{};
  std::chrono::duration<double> all_threads_busy{};
};

/// Follows the threads of a process through its turns. Being stopped and continued keeps them busy
/// too, so each turn is measured by itself.
class ThreadWatch {
 public:
  void start_turn(pid_t process);
  /// `time` is on the probe's clock.
  void end_turn(pid_t process, pid_t stepping, Nanos time);

  /// The stepping one first, and then the other that has been the busiest, if any has been busy.
  const std::vector<Placed>& busiest() const { return busiest_; }
  const TimeInTurns& time_in_turns() const { return time_; }

 private:
  struct Busy {
    Nanos before_turn{};
    Nanos in_turns{};
  };

  std::map<pid_t, Busy> threads_;
  Nanos turn_start_{};
  std::vector<Placed> busiest_;
  TimeInTurns time_;
};

}  // namespace perfgate
