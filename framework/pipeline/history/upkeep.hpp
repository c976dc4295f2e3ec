#pragma once

#include <string>
#include <vector>

#include "framework/pipeline/history/location.hpp"
#include "framework/system/files.hpp"

/// Each returns what it did, in phrases.
namespace perfgate {

/// Records the run in `from`, or those in the folders directly inside it. With a `remote`, the
/// branch that grows is that one's. Throws an Error for a run that may not be of its commit's code,
/// or that a stranger may have made, and an InvalidRun if no workload has a valid run.
std::vector<std::string> add_to_history(const Path& from, const HistoryLocation& location,
                                        const std::string& remote);

/// Fetches the branch `history`, and deepens a shallow clone as far as a gate looks back.
std::vector<std::string> fetch_history(const std::string& history, const std::string& remote);

}  // namespace perfgate
