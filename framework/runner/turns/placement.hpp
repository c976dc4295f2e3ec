#pragma once

#include <sched.h>

#include <span>
#include <utility>
#include <vector>

#include "framework/runner/turns/threads.hpp"

namespace perfgate {

/// While it lives, each of `threads` may only run where its counterpart in `others` last did.
///
/// Processors differ in speed from moment to moment, so a turn starts on those where the other
/// side's ended. Nothing stays pinned, which would change a program that has many threads.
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
