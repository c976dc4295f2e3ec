#include "framework/pipeline/folder_wait.hpp"

#include <chrono>

#include "framework/runner/process/interrupt.hpp"

namespace perfgate {

FolderLock wait_for_folder(const Path& folder, FolderLock::Use use, const OnWait& on_wait) {
  FolderLock lock(folder, use);
  if (!lock.try_take()) {
    on_wait("waiting for another perfgate to finish with " + folder.string());
    // Polls, because our signal handlers restart a blocking flock.
    while (!lock.try_take()) {
      pause_for(std::chrono::milliseconds(20));
    }
  }
  return lock;
}

}  // namespace perfgate
