#pragma once

#include <optional>

#include "framework/system/files.hpp"

namespace perfgate {

/// The CPUs' worth of time that this process's cgroup and those above it allow, under cgroup v1 or
/// v2: infinity if none sets a limit, and nothing if none can be read. `root` holds `proc` and
/// `sys`.
std::optional<double> cpu_quota(const Path& root = "/");

/// Likewise, the bytes of memory.
std::optional<double> memory_quota(const Path& root = "/");

}  // namespace perfgate
