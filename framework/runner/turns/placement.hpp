#pragma once

#include <sched.h>
#include <sys/types.h>

#include <map>
#include <span>
#include <utility>
#include <vector>

/// Processors differ in speed from moment to moment, so a turn starts on those where the other
/// side's ended. Nothing stays pinned, which would change a program that has many threads.
namespace perfgate {

/// A thread, and the processor that it last ran on.
struct Placed {
  pid_t thread = 0;
  int processor = 0;
};

/// Follows which threads of a process do its work.
class BusyThreads {
 public:
  /// `stepping` first, and then the other that has run the most since the first look, if any has.
  std::vector<Placed> look(pid_t process, pid_t stepping);

 private:
  std::map<pid_t, long> first_ticks_;
};

/// While it lives, each of `threads` may only run where its counterpart in `others` last did.
class Pinned {
 public:
  Pinned(std::span<const Placed> threads, std::span<const Placed> others);
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
  ~Pinned();

 private:
  std::vector<std::pair<pid_t, cpu_set_t>> allowed_;
};

}  // namespace perfgate
