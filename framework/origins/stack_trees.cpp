#include "framework/origins/stack_trees.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <ranges>
#include <tuple>

#include "framework/origins/costs.hpp"

namespace perfgate {
namespace {

class TreeBuilder {
 public:
  /// Adds the `time_of` each stack of `side` to that `column` of its nodes.
  template <typename TimeOf>
  void add(const Origins& side, std::span<const std::uint32_t> ids, double StackNode::* column,
           TimeOf time_of) {
    for (const Stack& stack : side.stacks) {
      const double time = std::floor(time_of(stack.costs));
      if (time <= 0) {
        continue;
      }
      std::size_t at = k_none;
      const auto descend = [&](std::uint32_t id, const SourceLine& line) {
        at = child_of(at, id, line);
        nodes_[at].node.*column += time;
      };
      for (const std::uint32_t line : stack.lines) {
        descend(ids[line], side.lines[line]);
      }
      if (!stack.operator_name.empty() || stack.lines.empty()) {
        descend(k_no_line,
                {.function = stack.operator_name.empty() ? "other" : stack.operator_name});
      }
    }
  }

  /// Empty unless both sides have some time.
  std::vector<StackNode> heaviest() const {
    const auto has = [&](double StackNode::* column) {
      return std::ranges::any_of(nodes_, [&](const Entry& one) { return one.node.*column > 0; });
    };
    if (!has(&StackNode::baseline) || !has(&StackNode::current)) {
      return {};
    }
    // A parent was made before its children and weighs no less, so it is kept if they are.
    std::vector<std::size_t> kept(nodes_.size());
    std::iota(kept.begin(), kept.end(), 0);
    std::ranges::stable_sort(kept, std::greater<>(), [&](std::size_t at) {
      return std::max(nodes_[at].node.baseline, nodes_[at].node.current);
    });
    kept.resize(std::min(kept.size(), StackTrees::k_most_nodes));
    std::map<std::size_t, std::vector<std::size_t>> children;
    for (const std::size_t at : std::views::reverse(kept)) {
      children[nodes_[at].parent].push_back(at);
    }
    std::vector<StackNode> tree;
    for (std::vector<std::size_t> due = children[k_none]; !due.empty();) {
      const std::size_t at = due.back();
      due.pop_back();
      tree.push_back(nodes_[at].node);
      due.insert(due.end(), children[at].begin(), children[at].end());
    }
    return tree;
  }

 private:
  static constexpr std::size_t k_none = std::numeric_limits<std::size_t>::max();
  static constexpr std::uint32_t k_no_line = std::numeric_limits<std::uint32_t>::max();

  struct Entry {
    std::size_t parent = k_none;
    StackNode node;
  };

  std::size_t child_of(std::size_t parent, std::uint32_t id, const SourceLine& line) {
    const auto [entry, is_new] =
        places_.try_emplace({parent, id, id == k_no_line ? line.function : ""}, nodes_.size());
    if (is_new) {
      nodes_.push_back({parent, {line, parent == k_none ? 0 : nodes_[parent].node.depth + 1}});
    }
    return entry->second;
  }

  std::vector<Entry> nodes_;
  std::map<std::tuple<std::size_t, std::uint32_t, std::string>, std::size_t> places_;
};

std::vector<StackNode> tree_of(const OriginDiff& diff, double (*time_of)(const Costs&),
                               const HostPace& pace) {
  TreeBuilder builder;
  // The current side first, so that nodes have its line numbers.
  builder.add(diff.current, diff.ids.current, &StackNode::current,
              [&](const Costs& spent) { return time_of(spent) * pace.current; });
  builder.add(diff.baseline, diff.ids.baseline, &StackNode::baseline,
              [&](const Costs& spent) { return time_of(spent) * pace.baseline * diff.scale; });
  return builder.heaviest();
}

}  // namespace

StackTrees stack_trees(const OriginDiff& diff, const HostPace& pace) {
  const auto on_gpu = [](const Costs& spent) { return cost_of(spent, costs::k_gpu_time); };
  const auto on_host = [](const Costs& spent) {
    return host_time_of(spent) + cost_of(spent, costs::k_waiting);
  };
  return {tree_of(diff, on_gpu, {}), tree_of(diff, on_host, pace)};
}

}  // namespace perfgate
