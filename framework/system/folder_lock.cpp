#include "framework/system/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

namespace perfgate {

FolderLock::FolderLock(const Path& folder, Use use)
    : folder_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
      operation_(use == Use::write ? LOCK_EX : LOCK_SH) {}

bool FolderLock::try_take() {
  held_ = ::flock(folder_.get(), operation_ | LOCK_NB) == 0;
  return held_ || errno != EWOULDBLOCK;
}

void FolderLock::take() {
  do {
    held_ = ::flock(folder_.get(), operation_) == 0;
  } while (!held_ && errno == EINTR);
}

}  // namespace perfgate
