#pragma once

#include <vector>

#include "framework/model/trace.hpp"
#include "framework/system/process.hpp"

namespace perfgate {

/// Those of `installed` that CUDA_VISIBLE_DEVICES in `variables` allows: all if it is unset, or if
/// its meaning is unclear.
std::vector<Device> visible_gpus(const std::vector<Device>& installed, const Variables& variables);

}  // namespace perfgate
