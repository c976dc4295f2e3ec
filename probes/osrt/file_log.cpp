// A preloaded library that lists the files which a process opens, loads or executes. It may be
// called in a signal handler or after vfork, so it allocates nothing and keeps no descriptor.

#include "probes/wire/file_log.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <string_view>

namespace perfgate::probe {
namespace {

/// Some 500,000 paths. What a program opens after so many is data.
constexpr long k_largest_log = 64 << 20;

using PathBuffer = std::array<char, PATH_MAX>;

/// Empty if there is none.
constinit PathBuffer log_file{};
/// The process that loaded us, as against its forks.
constinit pid_t loader = 0;
/// Hashes of paths that were listed lately.
constinit std::array<std::atomic<std::size_t>, 4096> listed{};

/// `path`, which must end in a zero byte.
void append(std::string_view path) {
  const std::size_t hash = std::hash<std::string_view>()(path);
  if (listed[hash % listed.size()].exchange(hash, std::memory_order_relaxed) == hash) {
    return;
  }
  // The C library's calls would come back here, or be points of cancellation.
  const long log =
      ::syscall(SYS_openat, AT_FDCWD, log_file.data(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (log >= 0) {
    if (::syscall(SYS_lseek, log, 0, SEEK_END) < k_largest_log) {
      ::syscall(SYS_write, log, path.data(), path.size());
    }
    ::syscall(SYS_close, log);
  }
}

/// Writes the path of `folder`, a descriptor or AT_FDCWD, and returns its length; negative if lost.
long path_of(int folder, PathBuffer& buffer) {
  if (folder == AT_FDCWD) {
    return ::syscall(SYS_getcwd, buffer.data(), buffer.size()) - 1;
  }
  std::array<char, 32> link{"/proc/self/fd/"};
  std::to_chars(link.data() + std::strlen(link.data()), &link.back(), folder);
  return ::readlink(link.data(), buffer.data(), buffer.size());
}

void list_relative(int folder, std::string_view path) {
  PathBuffer whole;
  const long length = path_of(folder, whole);
  if (length > 0 && length + 1 + path.size() <= whole.size()) {
    whole[length] = '/';
    path.copy(&whole[length + 1], path.size());
    append({whole.data(), length + 1 + path.size()});
  }
}

void list(int folder, const char* path) {
  if (log_file[0] == 0 || path == nullptr || path[0] == 0) {
    return;
  }
  const int error = errno;
  const std::string_view text(path, std::strlen(path) + 1);
  if (path[0] == '/') {
    append(text);
  } else {
    list_relative(folder, text);
  }
  errno = error;
}

/// The dynamic loader opens files past us, and dlopen cannot be wrapped: it searches by its caller.
/// So we look before a library can go.
void list_libraries() {
  // A fork may have inherited the loader's lock from a thread that it lacks.
  if (::getpid() != loader) {
    return;
  }
  ::dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void*) {
        list(AT_FDCWD, library->dlpi_name);
        return 0;
      },
      nullptr);
}

[[gnu::constructor]] void start() {
  const char* file = std::getenv(wire::k_file_log_variable);
  if (file != nullptr) {
    std::string_view(file).copy(log_file.data(), log_file.size() - 1);
    loader = ::getpid();
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    list(AT_FDCWD, reinterpret_cast<const char*>(::getauxval(AT_EXECFN)));
    list_libraries();
  }
}

[[gnu::destructor]] void stop() {
  list_libraries();
}

/// As in shim.cpp, one signature forwards every function.
using Word = std::intptr_t;
using Function = Word (*)(Word, Word, Word, Word, Word, Word);

Function next_of(std::atomic<Function>& next, const char* symbol) {
  if (next.load(std::memory_order_relaxed) == nullptr) {
    next.store(reinterpret_cast<Function>(::dlsym(RTLD_NEXT, symbol)), std::memory_order_relaxed);
  }
  return next.load(std::memory_order_relaxed);
}

void list_if(bool succeeded, Word folder, Word path) {
  if (succeeded) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    list(static_cast<int>(folder), reinterpret_cast<const char*>(path));
  }
}

}  // namespace

/// Wraps `symbol` in two statements, which see its arguments as `a` to `f`. `after` sees `result`.
#define PERFGATE_AROUND(symbol, before, after)                                                \
  extern "C" [[gnu::visibility("default")]] Word around##symbol(Word, Word, Word, Word, Word, \
                                                                Word) __asm__(#symbol);       \
  Word around##symbol(Word a, Word b, Word c, Word d, Word e, Word f) {                       \
    static constinit std::atomic<Function> next{nullptr};                                     \
    before;                                                                                   \
    const Word result = next_of(next, #symbol)(a, b, c, d, e, f);                             \
    after;                                                                                    \
    return result;                                                                            \
  }
#define PERFGATE_OPEN(symbol, folder, path) \
  PERFGATE_AROUND(symbol, , list_if(static_cast<int>(result) >= 0, folder, path))

// NOLINTBEGIN(bugprone-reserved-identifier)
PERFGATE_OPEN(open, AT_FDCWD, a)
PERFGATE_OPEN(open64, AT_FDCWD, a)
PERFGATE_OPEN(__open_2, AT_FDCWD, a)
PERFGATE_OPEN(__open64_2, AT_FDCWD, a)
PERFGATE_OPEN(openat, a, b)
PERFGATE_OPEN(openat64, a, b)
PERFGATE_OPEN(__openat_2, a, b)
PERFGATE_OPEN(__openat64_2, a, b)
PERFGATE_AROUND(fopen, , list_if(result != 0, AT_FDCWD, a))
PERFGATE_AROUND(fopen64, , list_if(result != 0, AT_FDCWD, a))
// Installers write a draft, and rename it.
PERFGATE_OPEN(rename, AT_FDCWD, b)
PERFGATE_OPEN(renameat, c, d)
PERFGATE_OPEN(renameat2, c, d)
// A static program does not list itself.
PERFGATE_AROUND(execve, list_if(true, AT_FDCWD, a), )
PERFGATE_AROUND(execv, list_if(true, AT_FDCWD, a), )
PERFGATE_AROUND(dlclose, list_libraries(), )
PERFGATE_AROUND(_exit, list_libraries(), )
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace perfgate::probe
