#pragma once

#include <optional>

#include "framework/system/files.hpp"

namespace perfgate::doctor {

/// The CPUs' worth of time that this process's cgroup and those above it allow, under cgroup v1 or
/// v2: infinity if none sets a limit, and nothing if none can be read. `root` holds `proc` and
/// `sys`.
std::optional<double> cpu_quota(const Path& root = "/");

}  // namespace perfgate::doctor
