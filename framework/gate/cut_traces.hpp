#pragma once

#include <optional>

#include "framework/compare/diff.hpp"
#include "framework/model/problem.hpp"

namespace perfgate {

/// A profiler may miss the kernels of a few launches at the edges of a sound trace. This is the
/// problem if the other side has those, and shows that they take too much time to be left out.
std::optional<Problem> cut_kernels(const Diff& diff);

}  // namespace perfgate
