#pragma once

#include <chrono>
#include <exception>
#include <optional>

#include "framework/model/problem.hpp"

namespace perfgate {

/// The user or the system asked us to stop. It unwinds to `main`, which removes temporary files on
/// the way, and then ends the process with the same signal.
struct Interrupted : std::exception {
  explicit Interrupted(int number) : signal(number) {}

  int signal;
};

/// From here on SIGINT, SIGTERM and SIGHUP are noted instead of ending the process.
void defer_interrupts();

/// Throws Interrupted if one of those signals has come.
void check_signals();

/// The time that `--max-time` allows is over.
struct OutOfTime : InvalidRun {
  using InvalidRun::InvalidRun;
};

using Deadline = std::optional<std::chrono::steady_clock::time_point>;

/// While it lives, running programs are ended at `deadline`, or without one, at no time.
class DeadlineScope {
 public:
  explicit DeadlineScope(Deadline deadline);
  DeadlineScope(const DeadlineScope&) = delete;
  DeadlineScope& operator=(const DeadlineScope&) = delete;
  ~DeadlineScope();

 private:
  Deadline outer_;
};

Deadline current_deadline();

/// Whether `work` that starts now ends by that deadline, if there is one.
bool ends_in_time(std::chrono::nanoseconds work);

/// Whether a signal or the deadline has come. Any thread may ask.
bool is_interrupted();

/// Throws Interrupted or OutOfTime if so.
void check_interrupt();

/// Sleeps, but throws soon after an interrupt.
void pause_for(std::chrono::milliseconds time);

}  // namespace perfgate
