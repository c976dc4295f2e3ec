#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/model/events.hpp"

namespace perfgate::diagnosis {

/// What the lines behind a cause have more of than in the baseline.
struct Ranking {
  enum class By {
    /// Counts of calls, but bytes of copies where those grew.
    syncs,
    copies,
    pageable_copies,
    allocations,
    frees,
    launches,
    /// The time of the GPU work that they launch, in both passes.
    gpu_time,
    /// Host time other than waits for the GPU: all of it, on a processor, or asleep as in I/O.
    host_time,
    running,
    blocked,
    /// Memory that is allocated and not freed.
    memory,
  };

  By by = By::host_time;
  /// If any are given, only lines that now launch one of these count. They are raw names.
  std::vector<std::string> kernels;
  /// If given, only the host time in ranges of this kind counts. It must have an idle cause in
  /// span_roles.hpp.
  std::optional<SpanKind> during;
  /// What such a line does, in place of the usual words: "triggers garbage collection".
  std::string deed;
  /// Whether old code is now reached in a new way, so that the line where that way starts is
  /// blamed.
  bool blames_fork = false;
};

}  // namespace perfgate::diagnosis
