#include "framework/runner/sources/file_snapshot.hpp"

#include <sys/stat.h>

namespace perfgate {

FileSnapshot::FileSnapshot(const std::vector<Path>& files) {
  for (const Path& file : files) {
    versions_.emplace(file, version_of(file));
  }
}

std::vector<Path> FileSnapshot::fresh_among(std::vector<Path> files) const {
  std::erase_if(files, [&](const Path& file) {
    const auto known = versions_.find(file);
    return known != versions_.end() && known->second == version_of(file);
  });
  return files;
}

FileSnapshot::Version FileSnapshot::version_of(const Path& file) {
  struct stat status{};
  ::stat(file.c_str(), &status);
  return {status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

}  // namespace perfgate
