#pragma once

#include <map>
#include <span>
#include <vector>

#include "framework/model/trace.hpp"

namespace perfgate {

/// Finds the ranges that were open at any moment, in logarithmic time for each. They need not nest.
class RangeIndex {
 public:
  /// `trace` must be finished, and outlive the index.
  explicit RangeIndex(const Trace& trace);

  /// The names of the ranges open on any thread of `process`, the outermost first.
  std::vector<NameId> open_at(ProcessId process, Nanos time) const;

 private:
  /// Nodes in order of start are an interval tree, in which each stretch's middle is its root.
  struct Node {
    const Span* range = nullptr;
    /// Among this node and all below it.
    Nanos latest_end{};
  };

  static Nanos link(std::span<Node> tree);
  static void collect(std::span<const Node> tree, Nanos time, std::vector<NameId>& names);

  std::map<ProcessId, std::vector<Node>> trees_;
};

}  // namespace perfgate
