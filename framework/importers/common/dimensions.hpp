#pragma once

#include <string_view>
#include <vector>

#include "framework/base/text.hpp"
#include "framework/model/events.hpp"

namespace perfgate {

/// A grid or a block from "(128, 1, 1)", "128,1,1" or "128 1 1". Zeros for any other text.
inline Dim3 parse_dimensions(std::string_view text) {
  const std::vector<std::string_view> sizes = split_at_any(text, "(), ");
  const auto size = [&](int axis) { return parse_digits<std::uint32_t>(sizes[axis]).value_or(0); };
  return sizes.size() == 3 ? Dim3{size(0), size(1), size(2)} : Dim3{};
}

}  // namespace perfgate
