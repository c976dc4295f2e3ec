#pragma once

#include "framework/model/subject.hpp"

namespace perfgate {

/// Of a run that `perfgate node` recorded: the `k_count` of its parts that have figures in `scope`,
/// which is the window or a range. It is left out for a range that only one has.
inline Subject parts_with(const Scope& scope) {
  return {"parts", to_string(scope)};
}

/// With the window's: all parts, whether it holds them or not.
inline constexpr const char* k_started = "started";

}  // namespace perfgate
