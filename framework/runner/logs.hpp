#pragma once

#include <string_view>

#include "framework/base/files.hpp"

namespace perfgate {

/// Where a workload's logs are, within the output folder.
Path log_folder(std::string_view suite, std::string_view workload);

/// Removes the logs that perfgate wrote in `folder` and below, so that none passes for a later
/// gate's. Other files stay, and links below `folder` are not followed. Throws an Error if a log
/// cannot be removed.
void remove_logs(const Path& folder);

}  // namespace perfgate
