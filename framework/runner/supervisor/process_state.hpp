#pragma once

#include <sys/types.h>

#include <chrono>

namespace perfgate::supervisor {

/// What /proc says of a process. All is zero if it is gone.
struct ProcessState {
  pid_t parent = 0;
  /// Whether its main thread runs, could run, or waits for a disk.
  bool is_running = false;
  /// With that of the children that it has waited for.
  std::chrono::milliseconds cpu_time{};
};

ProcessState state_of(pid_t process);

/// Whether its main thread waits for nothing but time to pass, and so will go on by itself. A
/// server or a pool's worker waits for a request instead. False where the system does not tell.
bool sleeps_on_timer(pid_t process);

}  // namespace perfgate::supervisor
