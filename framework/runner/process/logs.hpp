#pragma once

#include <set>
#include <string>
#include <string_view>

#include "framework/system/files.hpp"

namespace perfgate {

/// Where a workload's logs are, within the output folder.
Path log_folder(std::string_view suite, std::string_view workload);

/// One workload's logs. Other tools may keep files among them, so a hidden list beside their folder
/// says which are perfgate's. Paths are relative to the output folder.
class Logs {
 public:
  /// `folder` is a `log_folder`.
  Logs(Path out, Path folder);

  /// Lists a new log and returns its path: `wanted`, with a number before the extension if a file
  /// has that name. Throws an Error if the list cannot be written.
  Path add(const Path& wanted) const;

  /// Removes the listed logs, or with a `side`, those in that folder, so that none passes for a
  /// later gate's. Links below the folder are not followed. Throws an Error if a log stays.
  void remove(const Path& side = {}) const;

  /// For logs that are known to be there but have no list, as in a downloaded artifact: lists the
  /// files that are named as perfgate names them.
  void adopt() const;

 private:
  Path list_file() const;
  std::set<std::string> files_below(const Path& side) const;
  void write_list(const std::set<std::string>& logs, int flag) const;

  Path out_;
  Path folder_;
};

}  // namespace perfgate
