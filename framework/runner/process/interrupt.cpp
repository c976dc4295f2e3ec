#include "framework/runner/process/interrupt.hpp"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <thread>

namespace perfgate {
namespace {

std::atomic<int> pending_signal{0};
std::atomic<pid_t> relay_target{0};

void on_interrupt(int signal) {
  const int saved_errno = errno;
  pending_signal = signal;
  if (const pid_t child = relay_target; child != 0) {
    ::kill(child, SIGTERM);
  }
  errno = saved_errno;
}

}  // namespace

void defer_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // What our caller ignores, as nohup does, stays ignored.
    if (std::signal(signal, on_interrupt) == SIG_IGN) {
      std::signal(signal, SIG_IGN);
    }
  }
}

void check_interrupt() {
  if (const int signal = pending_signal; signal != 0) {
    throw Interrupted(signal);
  }
}

void pause_for(std::chrono::milliseconds time) {
  const auto end = std::chrono::steady_clock::now() + time;
  for (check_interrupt(); std::chrono::steady_clock::now() < end; check_interrupt()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

InterruptRelay::InterruptRelay(pid_t child) {
  relay_target = child;
  if (pending_signal != 0) {
    ::kill(child, SIGTERM);
  }
}

InterruptRelay::~InterruptRelay() {
  relay_target = 0;
}

}  // namespace perfgate
