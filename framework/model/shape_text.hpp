#pragma once

#include <string>

#include "framework/model/events.hpp"

namespace perfgate {

/// A shape as a fact: "grid 8x1x1, block 256x1x1, 32 registers, shared 0+1024". Empty if unknown.
std::string to_string(const LaunchShape& shape);

/// The inverse. What it cannot read is zero.
LaunchShape parse_launch_shape(const std::string& text);

}  // namespace perfgate
