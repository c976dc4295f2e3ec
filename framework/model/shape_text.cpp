#include "framework/model/shape_text.hpp"

#include <fmt/printf.h>

#include <cstdio>

namespace perfgate {
namespace {

constexpr const char* k_shape_format = "grid %ux%ux%u, block %ux%ux%u, %u registers, shared %u+%u";

}  // namespace

std::string to_string(const LaunchShape& shape) {
  const auto& [grid, block, registers, static_shared, dynamic_shared] = shape;
  return shape == LaunchShape{}
             ? ""
             : fmt::sprintf(k_shape_format, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                            registers, static_shared, dynamic_shared);
}

LaunchShape parse_launch_shape(const std::string& text) {
  LaunchShape shape;
  auto& [grid, block, registers, static_shared, dynamic_shared] = shape;
  std::sscanf(text.c_str(), k_shape_format, &grid.x, &grid.y, &grid.z, &block.x, &block.y, &block.z,
              &registers, &static_shared, &dynamic_shared);
  return shape;
}

}  // namespace perfgate
