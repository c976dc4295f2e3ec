#include "framework/runner/process/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <thread>
#include <utility>

namespace perfgate {
namespace {

std::atomic<int> pending_signal{0};
/// It changes only while no program runs.
Deadline the_deadline;

void on_interrupt(int signal) {
  pending_signal = signal;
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

void check_signals() {
  if (const int signal = pending_signal; signal != 0) {
    throw Interrupted(signal);
  }
}

DeadlineScope::DeadlineScope(Deadline deadline) : outer_(std::exchange(the_deadline, deadline)) {}

DeadlineScope::~DeadlineScope() {
  the_deadline = outer_;
}

Deadline current_deadline() {
  return the_deadline;
}

bool ends_in_time(std::chrono::nanoseconds work) {
  const Deadline end = current_deadline();
  return !end || std::chrono::steady_clock::now() + work <= *end;
}

bool is_interrupted() {
  return pending_signal != 0 || (the_deadline && std::chrono::steady_clock::now() >= *the_deadline);
}

void check_interrupt() {
  if (is_interrupted()) {
    check_signals();
    throw OutOfTime(
        {"--max-time ran out", "allow more time, or share the suites out with --shard"});
  }
}

void pause_for(std::chrono::milliseconds time) {
  const auto end = std::chrono::steady_clock::now() + time;
  for (check_interrupt(); std::chrono::steady_clock::now() < end; check_interrupt()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

}  // namespace perfgate
