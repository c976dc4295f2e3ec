#pragma once

#include <vector>

#include "framework/model/report.hpp"
#include "framework/pipeline/folder_wait.hpp"

namespace perfgate {

/// Joins output folders into `out`: reports, measurements and logs. They are either all the shards
/// of one gate, or whole gates of one commit with no workload and GPU in common. Throws an Error
/// if not. Waits for a perfgate that is still writing to one of them.
Report merge_folders(const std::vector<Path>& folders, const Path& out, const OnWait& on_wait);

}  // namespace perfgate
