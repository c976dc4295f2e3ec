#pragma once

#include <string_view>
#include <vector>

#include "probes/wire/records.hpp"

namespace perfgate::probe {

/// A kernel that can launch kernels or graphs from the GPU.
struct DeviceLauncher {
  /// Within the cubin.
  std::string_view name;
  wire::Caveat::Kind kind{};

  bool operator==(const DeviceLauncher&) const = default;
};

/// Finds them in a module's call graph. CUPTI traces no work that is launched from the GPU, and
/// nothing in its records shows that there was any. Bytes that are no cubin have none.
std::vector<DeviceLauncher> find_device_launchers(std::string_view cubin);

}  // namespace perfgate::probe
