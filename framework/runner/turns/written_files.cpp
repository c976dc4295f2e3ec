#include "framework/runner/turns/written_files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cstdlib>

namespace perfgate {

std::map<FileId, Path> files_being_written(pid_t process) {
  const Path own = fmt::format("/proc/{}", process);
  // Those that it has from us, such as a lock of the CI's, are not its own doing.
  const auto is_ours_too = [](const Path& number, const struct stat& file) {
    struct stat ours{};
    return ::stat(("/proc/self/fd" / number).c_str(), &ours) == 0 && ours.st_dev == file.st_dev &&
           ours.st_ino == file.st_ino;
  };
  std::map<FileId, Path> files;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(own / "fd", error), end; entry != end;
       entry.increment(error)) {
    const Path number = entry->path().filename();
    const long flags =
        std::strtol(text_after(own / "fdinfo" / number, "flags:").value_or("").c_str(), nullptr, 8);
    struct stat file{};
    if ((flags & O_ACCMODE) != O_RDONLY && (flags & O_APPEND) == 0 &&
        ::stat(entry->path().c_str(), &file) == 0 && S_ISREG(file.st_mode) &&
        !is_ours_too(number, file)) {
      std::error_code gone;
      files[{file.st_dev, file.st_ino}] = std::filesystem::read_symlink(*entry, gone);
    }
  }
  return files;
}

}  // namespace perfgate
