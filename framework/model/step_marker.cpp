#include "framework/model/step_marker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/base/text.hpp"

namespace perfgate {

bool mark_the_same(const StepMarker& one, const StepMarker& other) {
  if (one.is_in_launches() && other.is_in_launches()) {
    const auto [fewer, more] = std::minmax(one.launches, other.launches);
    return more / 3.0 <= fewer;
  }
  return (one.is_declared() && other.is_declared()) || one == other;
}

std::string glob_of(const StepMarker& marker) {
  return replace_all(marker.name, "#", "*");
}

std::string to_string(const StepMarker& marker) {
  using Kind = StepMarker::Kind;
  switch (marker.kind) {
    case Kind::profiler: return "the profiler's step marks";
    case Kind::optimizer: return "the optimizer";
    case Kind::xla: return "the XLA program " + marker.name;
    case Kind::range: return fmt::format("the range '{}'", marker.name);
    case Kind::graph: return "the launches of a CUDA graph";
    case Kind::kernels: break;
  }
  return "a repeating sequence of " + counted(marker.launches, "kernel");
}

}  // namespace perfgate
