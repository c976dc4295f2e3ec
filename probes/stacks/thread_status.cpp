#include "probes/stacks/thread_status.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <string_view>

namespace perfgate::probe {
namespace {

/// The workload's own files then get the numbers that they would have.
constexpr int k_lowest_descriptor = 900;

/// Holds "TID (NAME) STATE".
using StatusStart = std::array<char, 48>;

/// Direct, like all system calls here: the C library's would be traced as the workload's.
std::string_view read_start(int file, StatusStart& buffer) {
  const long size = ::syscall(SYS_pread64, file, buffer.data(), buffer.size(), 0L);
  return {buffer.data(), static_cast<std::size_t>(std::max(size, 0L))};
}

}  // namespace

ThreadStatus::ThreadStatus() {
  const int saved_errno = errno;
  file_ = static_cast<int>(
      ::syscall(SYS_openat, AT_FDCWD, "/proc/thread-self/stat", O_RDONLY | O_CLOEXEC));
  if (const long high = ::syscall(SYS_fcntl, file_, F_DUPFD_CLOEXEC, k_lowest_descriptor);
      high >= 0) {
    ::syscall(SYS_close, file_);
    file_ = static_cast<int>(high);
  }
  StatusStart buffer{};
  const std::string_view text = read_start(file_, buffer);
  start_ = text.substr(0, text.find('(') + 1);
  errno = saved_errno;
}

ThreadStatus::~ThreadStatus() {
  if (is_running().has_value()) {
    ::syscall(SYS_close, file_);
  }
}

std::optional<bool> ThreadStatus::is_running() const {
  StatusStart buffer{};
  const std::string_view text = read_start(file_, buffer);
  const std::size_t name_end = text.rfind(')');
  if (!text.starts_with(start_) || name_end == std::string_view::npos) {
    return std::nullopt;
  }
  return text.substr(name_end).starts_with(") R");
}

}  // namespace perfgate::probe
