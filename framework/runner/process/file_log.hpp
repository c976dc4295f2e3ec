#pragma once

#include <set>
#include <string>

#include "framework/system/files.hpp"
#include "framework/system/process.hpp"

namespace perfgate {

/// Lists the files that a workload's processes open, load or execute.
class FileLog {
 public:
  /// Has every process that starts with `variables` write to this log, through a preloaded
  /// library. Call it once.
  void inject(Variables& variables) const;

  /// The absolute paths that were listed since the last call, as the processes spelt them.
  std::set<std::string> take() const;

  /// Holds the log, and lasts as long as this does.
  const Path& scratch() const { return folder_.path(); }

 private:
  Path file() const { return scratch() / "files"; }

  TemporaryFolder folder_;
};

}  // namespace perfgate
