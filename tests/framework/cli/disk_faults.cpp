// A library to preload, which strikes at the Nth call of its process that changes a file.
//
//   DISK_FAULT=kill   SIGKILL before that call, or halfway through a write
//   DISK_FAULT=full   from that call on, whatever needs space fails with ENOSPC
//   DISK_FAULT=stop   SIGSTOP before that call
//   DISK_FAULT_AT=N
//
// It says "disk fault" on stderr when it strikes. It makes the system calls itself and is never
// built with a sanitizer, so that it works beneath one.

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

enum class Fault { kill, full, stop };
Fault fault = Fault::kill;
long calls_left = -1;

[[gnu::constructor]] void read_settings() {
  const char* kind = std::getenv("DISK_FAULT");
  const char* at = std::getenv("DISK_FAULT_AT");
  if (kind != nullptr && at != nullptr) {
    fault = std::strcmp(kind, "full") == 0 ? Fault::full : fault;
    fault = std::strcmp(kind, "stop") == 0 ? Fault::stop : fault;
    calls_left = std::strtol(at, nullptr, 10);
  }
  // Spares git and the workloads.
  ::unsetenv("LD_PRELOAD");
}

void count_call() {
  if (calls_left <= 0) {
    return;
  }
  if (--calls_left == 0) {
    constexpr std::string_view message = "disk fault\n";
    ::syscall(SYS_write, STDERR_FILENO, message.data(), message.size());
    if (fault != Fault::full) {
      std::raise(fault == Fault::kill ? SIGKILL : SIGSTOP);
    }
  }
}

template <typename... Arguments>
int call_needing_space(long number, Arguments... arguments) {
  count_call();
  if (fault == Fault::full && calls_left == 0) {
    errno = ENOSPC;
    return -1;
  }
  return static_cast<int>(::syscall(number, arguments...));
}

}  // namespace

// By label, so that the C library's own declarations, fortified or not, do not matter.
int faulty_open(const char* path, int flags, ...) __asm__("open");
ssize_t faulty_write(int file, const void* bytes, size_t size) __asm__("write");
int faulty_fsync(int file) __asm__("fsync");
int faulty_mkdir(const char* path, mode_t mode) __asm__("mkdir");
int faulty_rename(const char* from, const char* to) __asm__("rename");
int faulty_unlinkat(int folder, const char* path, int flags) __asm__("unlinkat");
int faulty_unlink(const char* path) __asm__("unlink");
int faulty_rmdir(const char* path) __asm__("rmdir");
int faulty_remove(const char* path) __asm__("remove");

int faulty_open(const char* path, int flags, ...) {
  if ((flags & (O_CREAT | O_TRUNC)) == 0) {
    return static_cast<int>(::syscall(SYS_openat, AT_FDCWD, path, flags, 0));
  }
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = (flags & O_CREAT) != 0 ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return call_needing_space(SYS_openat, AT_FDCWD, path, flags, mode);
}

ssize_t faulty_write(int file, const void* bytes, size_t size) {
  // Sanitizers write to pipes of their own.
  if (file <= STDERR_FILENO || ::lseek(file, 0, SEEK_CUR) < 0) {
    return ::syscall(SYS_write, file, bytes, size);
  }
  // A short write, so that the next call finds the file half written.
  const bool is_first = ::lseek(file, 0, SEEK_CUR) == 0;
  return call_needing_space(SYS_write, file, bytes, is_first ? (size + 1) / 2 : size);
}

int faulty_fsync(int file) {
  return call_needing_space(SYS_fsync, file);
}

int faulty_mkdir(const char* path, mode_t mode) {
  return call_needing_space(SYS_mkdirat, AT_FDCWD, path, mode);
}

int faulty_rename(const char* from, const char* to) {
  return call_needing_space(SYS_renameat, AT_FDCWD, from, AT_FDCWD, to);
}

int faulty_unlinkat(int folder, const char* path, int flags) {
  count_call();
  return static_cast<int>(::syscall(SYS_unlinkat, folder, path, flags));
}

int faulty_unlink(const char* path) {
  return faulty_unlinkat(AT_FDCWD, path, 0);
}

int faulty_rmdir(const char* path) {
  return faulty_unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}

int faulty_remove(const char* path) {
  const int result = faulty_unlink(path);
  return result != 0 && errno == EISDIR ? faulty_rmdir(path) : result;
}
