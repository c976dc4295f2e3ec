#pragma once

#include <chrono>
#include <string>

#include "framework/runner/process/log_writer.hpp"
#include "framework/system/process.hpp"

namespace perfgate {

/// Carries a measured program's output to its log. The pipe is large and is emptied at intervals,
/// so that a write neither waits for us nor pays for waking us.
class OutputPipe {
 public:
  /// `log` must outlive it.
  explicit OutputPipe(LogWriter& log);

  /// For the program's standard output and error.
  int writer() const { return pipe_.writer.get(); }

  /// Moves what the pipe holds to the log, and returns how soon to do so again.
  std::chrono::milliseconds drain();

 private:
  LogWriter* log_;
  Pipe pipe_;
  std::string buffer_;
};

}  // namespace perfgate
