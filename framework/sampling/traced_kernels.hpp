#pragma once

#include <cstddef>
#include <set>

#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// What traced runs showed of one scope's kernels, and a counter run cannot see for itself.
struct TracedKernels {
  /// Whether any was a node of a graph.
  bool in_graphs = false;
  /// Whether launches of one shape, more than are profiled, took very different times.
  bool uneven = false;
  /// The numbers of launches that runs had.
  std::set<std::size_t> counts;

  /// Adds one run. A counter run profiles `profiled` launches of each kernel and shape.
  void add(const TraceView& scope, std::size_t profiled);
};

}  // namespace perfgate
