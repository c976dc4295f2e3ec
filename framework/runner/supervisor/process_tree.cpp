#include "framework/runner/supervisor/process_tree.hpp"

#include <dirent.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <map>
#include <utility>
#include <vector>

#include "framework/runner/supervisor/process_state.hpp"

namespace perfgate::supervisor {
namespace {

using namespace std::chrono_literals;

/// Helpers, such as Python's resource tracker, end within a moment of their parent.
constexpr auto k_moment = 100ms;
/// What is left is watched for the second half of our patience, at this many instants.
constexpr auto k_half_patience = 1000ms;
constexpr int k_looks = 10;

std::vector<pid_t> descendants() {
  std::map<pid_t, std::vector<pid_t>> children;
  if (DIR* processes = ::opendir("/proc")) {
    while (const dirent* entry = ::readdir(processes)) {
      if (const pid_t process = std::atoi(entry->d_name); process > 0) {
        children[state_of(process).parent].push_back(process);
      }
    }
    ::closedir(processes);
  }
  std::vector<pid_t> found = std::exchange(children[::getpid()], {});
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (const auto family = children.extract(found[i])) {
      found.insert(found.end(), family.mapped().begin(), family.mapped().end());
    }
  }
  return found;
}

void signal_descendants(int signal) {
  for (const pid_t process : descendants()) {
    ::kill(process, signal);
  }
}

/// Whether no child was left within `limit`.
bool reap_all(std::chrono::milliseconds limit) {
  sigset_t child_ended;
  ::sigemptyset(&child_ended);
  ::sigaddset(&child_ended, SIGCHLD);
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (true) {
    const pid_t reaped = ::waitpid(-1, nullptr, WNOHANG);
    if (reaped < 0) {
      return true;
    }
    if (std::chrono::steady_clock::now() >= deadline) {
      return false;
    }
    if (reaped == 0) {
      const timespec pause{.tv_nsec = 20'000'000};
      ::sigtimedwait(&child_ended, nullptr, &pause);
    }
  }
}

bool is_running(pid_t process) {
  return state_of(process).is_running;
}

/// With that of those that have ended.
std::chrono::milliseconds cpu_time_of_tree() {
  rusage ended{};
  ::getrusage(RUSAGE_CHILDREN, &ended);
  std::chrono::milliseconds time((ended.ru_utime.tv_sec + ended.ru_stime.tv_sec) * 1000 +
                                 (ended.ru_utime.tv_usec + ended.ru_stime.tv_usec) / 1000);
  for (const pid_t process : descendants()) {
    time += state_of(process).cpu_time;
  }
  return time;
}

/// Waits for the descendants to end, and says what became of them if they do not.
Leftovers watch_descendants() {
  Leftovers left;
  if (reap_all(k_moment)) {
    return left;
  }
  left.unfinished =
      static_cast<std::int32_t>(std::ranges::count_if(descendants(), [](pid_t process) {
        return sleeps_on_timer(process) || is_running(process);
      }));
  if (reap_all(k_half_patience - k_moment)) {
    return left;
  }
  const auto used_before = cpu_time_of_tree();
  int seen_running = 0;
  for (int look = 0; look < k_looks; ++look) {
    if (reap_all(k_half_patience / k_looks)) {
      return left;
    }
    seen_running += std::ranges::any_of(descendants(), is_running) ? 1 : 0;
  }
  // An idle server's timers take a few percent of a processor. A worker takes far more, unless the
  // machine is crowded or the disk is slow, and then it is nearly always waiting for either.
  left.were_ended = true;
  left.were_working =
      cpu_time_of_tree() - used_before > k_half_patience / 4 || seen_running >= k_looks - 1;
  return left;
}

}  // namespace

Leftovers end_descendants(Patience patience) {
  const Leftovers left =
      patience == Patience::some ? watch_descendants() : Leftovers{.were_ended = !reap_all(0ms)};
  if (!left.were_ended) {
    return left;
  }
  signal_descendants(SIGTERM);
  signal_descendants(SIGCONT);
  // Repeated, since a process may fork while we look. Bounded, since one that is stuck in a driver
  // may never die.
  bool ended = reap_all(2s);
  for (int round = 0; round < 300 && !ended; ++round) {
    signal_descendants(SIGKILL);
    ended = reap_all(100ms);
  }
  return left;
}

}  // namespace perfgate::supervisor
