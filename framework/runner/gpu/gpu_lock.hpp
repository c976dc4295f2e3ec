#pragma once

#include <functional>
#include <string>
#include <vector>

#include "framework/model/trace.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

/// Names the folder of the lock files. Without it that is /tmp, since $TMPDIR differs between jobs.
inline constexpr const char* k_lock_folder_variable = "PERFGATE_LOCK_DIR";

/// While it lives, no other perfgate on the machine has a turn on any of these GPUs.
class GpuLock {
 public:
  /// Waits as long as it takes, and calls `on_wait` once if it has to. Throws Interrupted.
  GpuLock(const std::vector<Device>& gpus, const std::function<void()>& on_wait);

  /// Why a GPU could not be locked, and so was not waited for; empty if all were.
  const std::string& failure() const { return failure_; }

 private:
  std::vector<Descriptor> locks_;
  std::string failure_;
};

}  // namespace perfgate
