#pragma once

#include <sys/types.h>

#include <chrono>
#include <exception>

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
void check_interrupt();

/// Sleeps, but throws Interrupted soon after one of those signals comes.
void pause_for(std::chrono::milliseconds time);

/// While it lives, such a signal is passed on to `child`.
class InterruptRelay {
 public:
  explicit InterruptRelay(pid_t child);
  InterruptRelay(const InterruptRelay&) = delete;
  InterruptRelay& operator=(const InterruptRelay&) = delete;
  ~InterruptRelay();
};

}  // namespace perfgate
