#pragma once

#include <optional>
#include <vector>

#include "framework/importers/chrome/rank_header.hpp"
#include "framework/model/trace.hpp"

namespace perfgate {

struct RunFile {
  Path path;
  std::optional<chrome::RankHeader> header;
};

/// The files of one run: one, or a PyTorch trace for each of several ranks, in their order.
using RunFiles = std::vector<RunFile>;

/// Makes each file a run, unless they are of several ranks. Then each rank's first file belongs to
/// the first run, and so on, by the time stamps in their names or else in the order given. Throws
/// an Error that names a file if they are not all of one job, or a rank has fewer than another.
std::vector<RunFiles> group_into_runs(const std::vector<Path>& files);

/// A trace for each file, with its rank and host. Throws as `import_file` does.
std::vector<Trace> import_run(const RunFiles& run);

}  // namespace perfgate
