#pragma once

#include <optional>

#include "framework/system/files.hpp"

namespace perfgate {

/// Whether the driver lets this process read the GPU's hardware counters, or nothing if it does not
/// tell. `root` is where `proc` is.
std::optional<bool> may_read_counters(const Path& root = "/");

}  // namespace perfgate
