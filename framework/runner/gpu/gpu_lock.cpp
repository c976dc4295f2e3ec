#include "framework/runner/gpu/gpu_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <set>
#include <utility>

#include "framework/base/error.hpp"
#include "framework/runner/process/interrupt.hpp"

namespace perfgate {
namespace {

constexpr std::chrono::milliseconds k_lock_poll{20};

Path lock_folder() {
  const char* folder = std::getenv(k_lock_folder_variable);
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

/// The file may be another user's. Reading is enough for flock, and fs.protected_regular refuses
/// O_CREAT on such a file in /tmp. Lock files are never removed, which would split their waiters.
Descriptor open_lock_file(const Path& path) {
  constexpr int k_flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  constexpr mode_t k_readable_by_all = 0444;
  int error = 0;
  for (int attempt = 0; attempt < 3; ++attempt) {
    if (const int file = ::open(path.c_str(), k_flags); file >= 0) {
      return Descriptor(file);
    }
    error = errno;
    if (error == ENOENT) {
      if (const int file = ::open(path.c_str(), k_flags | O_CREAT | O_EXCL, k_readable_by_all);
          file >= 0) {
        ::fchmod(file, k_readable_by_all);
        return Descriptor(file);
      }
      error = errno;
    }
    // Someone may be making the file, and not yet have undone their umask.
    if (error != EEXIST && error != EACCES) {
      break;
    }
    pause_for(k_lock_poll);
  }
  throw Error(path.string(), system_message(error));
}

/// Polls, because our signal handlers restart a blocking flock.
Descriptor acquire_lock(const Path& path, const std::function<void()>& on_wait) {
  Descriptor file = open_lock_file(path);
  while (::flock(file.get(), LOCK_EX | LOCK_NB) != 0) {
    if (const int error = errno; error != EWOULDBLOCK && error != EINTR) {
      throw Error(path.string(), system_message(error));
    }
    on_wait();
    pause_for(k_lock_poll);
  }
  return file;
}

}  // namespace

GpuLock::GpuLock(const std::vector<Device>& gpus, const std::function<void()>& on_wait) {
  // One order for everyone, so that no two can each hold what the other waits for.
  std::set<std::string> names;
  for (const Device& gpu : gpus) {
    names.insert("perfgate-" + safe_file_name(gpu.uuid));
  }
  bool waited = false;
  const auto on_first_wait = [&] {
    if (!std::exchange(waited, true)) {
      on_wait();
    }
  };
  for (const std::string& name : names) {
    try {
      // Whoever waits holds this one, or else a gate would go from run to run and never let it in.
      const Descriptor next = acquire_lock(lock_folder() / (name + ".next"), on_first_wait);
      locks_.push_back(acquire_lock(lock_folder() / (name + ".lock"), on_first_wait));
    } catch (const Error& error) {
      failure_ = error.what();
    }
  }
}

}  // namespace perfgate
