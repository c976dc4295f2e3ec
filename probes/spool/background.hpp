#pragma once

#include <pthread.h>

#include <csignal>
#include <memory>
#include <thread>
#include <utility>

namespace perfgate::probe {

/// Runs `task` on a thread that takes none of the workload's signals and that nobody must join.
/// Throws if there can be no more threads.
template <typename Task>
void start_background_thread(Task task) {
  sigset_t all;
  sigset_t previous;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &previous);
  const auto restore = [](const sigset_t* mask) { ::pthread_sigmask(SIG_SETMASK, mask, nullptr); };
  const std::unique_ptr<sigset_t, decltype(restore)> restored(&previous);
  std::thread([task = std::move(task)]() mutable {
    ::pthread_setname_np(::pthread_self(), "perfgate");
    task();
  }).detach();
}

}  // namespace perfgate::probe
