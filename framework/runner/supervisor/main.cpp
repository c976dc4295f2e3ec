#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "framework/runner/supervisor/process_tree.hpp"
#include "framework/runner/supervisor/protocol.hpp"

namespace perfgate::supervisor {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

struct Job {
  nanoseconds timeout;
  bool detached;
  const char* folder;
  char** command;
};

std::int64_t wall_clock() {
  return nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

/// Returns the child, or sets `result` and returns 0.
pid_t start(const Job& job, const sigset_t& original_mask, Result& result) {
  std::array<int, 2> failure{};
  const pid_t child = ::pipe2(failure.data(), O_CLOEXEC) == 0 ? ::fork() : -1;
  if (child < 0) {
    result = {Ending::no_program, errno};
    return 0;
  }
  if (child == 0) {
    ::sigprocmask(SIG_SETMASK, &original_mask, nullptr);
    if (job.detached) {
      // In our session, so that the system continues it if we are killed while it is stopped.
      ::setpgid(0, 0);
      // Some CI runners ignore it, and `yes | head` would then fail.
      std::signal(SIGPIPE, SIG_DFL);
    }
    if (const char* preload = std::getenv(k_preload_variable)) {
      ::setenv("LD_PRELOAD", preload, 1);
      ::unsetenv(k_preload_variable);
    }
    const bool entered = ::chdir(job.folder) == 0;
    if (entered) {
      ::execvp(job.command[0], job.command);
    }
    const Result failed{entered ? Ending::no_program : Ending::no_folder, errno};
    ::_exit(::write(failure[1], &failed, sizeof failed) > 0 ? 127 : 126);
  }
  ::close(failure[1]);
  return ::read(failure[0], &result, sizeof result) > 0 ? 0 : child;
}

Result await(pid_t child, nanoseconds timeout, const sigset_t& signals) {
  const auto began = std::chrono::steady_clock::now();
  while (true) {
    int status = 0;
    for (pid_t ended = 0; (ended = ::waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == child) {
        return WIFEXITED(status) ? Result{Ending::exited, WEXITSTATUS(status)}
                                 : Result{Ending::signalled, WTERMSIG(status)};
      }
    }
    const nanoseconds left = timeout - (std::chrono::steady_clock::now() - began);
    if (left <= 0ns) {
      return {Ending::timed_out};
    }
    const timespec pause{left / 1s, (left % 1s).count()};
    if (const int signal = ::sigtimedwait(&signals, nullptr, &pause);
        signal > 0 && signal != SIGCHLD) {
      return {Ending::interrupted, signal};
    }
  }
}

/// Signals that our caller ignores, as under nohup, stay ignored.
sigset_t awaited_signals() {
  sigset_t signals;
  ::sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT}) {
    struct sigaction action{};
    if (::sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) {
      ::sigaddset(&signals, signal);
    }
  }
  for (const int signal : {SIGCHLD, SIGTERM}) {
    std::signal(signal, SIG_DFL);
    ::sigaddset(&signals, signal);
  }
  return signals;
}

bool runner_is_gone() {
  pollfd results{.fd = k_result_descriptor};
  return ::poll(&results, 1, 0) > 0;
}

void remove_folder(const char* folder) {
  const auto remove = [](const char* path, const struct stat*, int, FTW*) {
    std::remove(path);
    return 0;
  };
  ::nftw(folder, remove, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

Result supervise(const Job& job) {
  const sigset_t signals = awaited_signals();
  sigset_t original_mask;
  ::sigprocmask(SIG_BLOCK, &signals, &original_mask);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  ::prctl(PR_SET_PDEATHSIG, SIGTERM);
  // No signal comes for a death before that call.
  if (runner_is_gone()) {
    return {Ending::interrupted, SIGTERM};
  }
  if (job.detached) {
    // Out of the runner's group, so that a SIGKILL sent to that leaves us to clean up.
    ::setsid();
  }

  Result result;
  const std::int64_t began = wall_clock();
  if (const pid_t child = start(job, original_mask, result)) {
    result = await(child, job.timeout, signals);
  }
  result.start = began;
  result.end = wall_clock();

  // An attached workload has had the terminal's Ctrl-C itself, and may be cleaning up.
  const bool hurry =
      result.ending == Ending::timed_out || (result.ending == Ending::interrupted && job.detached);
  result.leftovers = end_descendants(hurry ? Patience::none : Patience::some);

  rusage usage{};
  ::getrusage(RUSAGE_CHILDREN, &usage);
  for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
    result.cpu_time += time.tv_sec * 1'000'000'000 + time.tv_usec * 1000;
  }
  result.peak_rss = usage.ru_maxrss * 1024;
  return result;
}

}  // namespace
}  // namespace perfgate::supervisor

int main(int argc, char** argv) {
  using namespace perfgate::supervisor;
  if (argc < 7 || ::fcntl(k_result_descriptor, F_SETFD, FD_CLOEXEC) != 0) {
    std::fputs("perfgate-supervisor is started by perfgate, not by hand\n", stderr);
    return 2;
  }
  const Result result = supervise({.timeout = nanoseconds(std::atoll(argv[1])),
                                   .detached = std::string_view(argv[2]) == k_detached,
                                   .folder = argv[5],
                                   .command = argv + 6});
  std::signal(SIGPIPE, SIG_IGN);
  if (::write(k_result_descriptor, &result, sizeof result) > 0) {
    return 0;
  }
  remove_folder(argv[3]);
  remove_folder(argv[4]);
  return 1;
}
