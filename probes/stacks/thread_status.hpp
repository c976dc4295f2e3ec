#pragma once

#include <optional>
#include <string>

namespace perfgate::probe {

/// Lets any thread ask the kernel whether the one that made this is running. Unlike its processor
/// time, that tells a thread which waits for a processor from one which is asleep.
class ThreadStatus {
 public:
  ThreadStatus();
  ThreadStatus(const ThreadStatus&) = delete;
  ThreadStatus& operator=(const ThreadStatus&) = delete;
  ~ThreadStatus();

  /// Nothing without /proc, or if the workload has closed our descriptor.
  std::optional<bool> is_running() const;

 private:
  int file_ = -1;
  /// How the file starts, by which it is told from any that has taken its number since.
  std::string start_;
};

}  // namespace perfgate::probe
