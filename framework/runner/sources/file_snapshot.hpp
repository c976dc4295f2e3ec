#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "framework/system/files.hpp"

namespace perfgate {

/// How some files were at one time. It asks no clock, since a file server's may differ from ours.
class FileSnapshot {
 public:
  explicit FileSnapshot(const std::vector<Path>& files);

  /// Those of `files` that have been made, replaced or written since.
  std::vector<Path> fresh_among(std::vector<Path> files) const;

 private:
  /// The inode, the size, and the seconds and nanoseconds of the last write.
  using Version = std::tuple<std::uint64_t, std::int64_t, std::int64_t, std::int64_t>;
  static Version version_of(const Path& file);

  std::map<Path, Version> versions_;
};

}  // namespace perfgate
