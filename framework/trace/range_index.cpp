#include "framework/trace/range_index.hpp"

#include <algorithm>
#include <cstddef>

namespace perfgate {

RangeIndex::RangeIndex(const Trace& trace) {
  for (const Span& range : ranges_of(trace)) {
    trees_[range.process].push_back({&range});
  }
  for (auto& [process, tree] : trees_) {
    link(tree);
  }
}

std::vector<NameId> RangeIndex::open_at(ProcessId process, Nanos time) const {
  std::vector<NameId> names;
  if (const auto tree = trees_.find(process); tree != trees_.end()) {
    collect(tree->second, time, names);
  }
  return names;
}

Nanos RangeIndex::link(std::span<Node> tree) {
  if (tree.empty()) {
    return Nanos::min();
  }
  const std::size_t middle = tree.size() / 2;
  Node& root = tree[middle];
  root.latest_end =
      std::max({root.range->time.end, link(tree.first(middle)), link(tree.subspan(middle + 1))});
  return root.latest_end;
}

void RangeIndex::collect(std::span<const Node> tree, Nanos time, std::vector<NameId>& names) {
  const std::size_t middle = tree.size() / 2;
  if (tree.empty() || tree[middle].latest_end <= time) {
    return;
  }
  collect(tree.first(middle), time, names);
  const Span& range = *tree[middle].range;
  if (range.time.start <= time) {
    if (time < range.time.end) {
      names.push_back(range.name);
    }
    collect(tree.subspan(middle + 1), time, names);
  }
}

}  // namespace perfgate
