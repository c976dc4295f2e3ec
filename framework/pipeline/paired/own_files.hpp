#pragma once

#include <vector>

#include "framework/model/suite.hpp"
#include "framework/pipeline/paired/tree_pair.hpp"
#include "framework/runner/process/file_log.hpp"

namespace perfgate {

/// `workload` as `side` runs it. Where its folder, traces, search paths or Python's imports lead
/// into the other tree, they lead to this side's twins first. Its processes write to `log`.
Workload on_own_files(Workload workload, Side side, const TreePair& trees, const FileLog& log);

/// The program that `workload` starts, and whatever may be an absolute path in its command. A log
/// lacks these if the program is static, clears its environment or starts a container.
std::vector<Path> named_paths(const Workload& workload);

}  // namespace perfgate
