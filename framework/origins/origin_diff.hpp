#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "framework/model/origins.hpp"
#include "framework/origins/line_pairs.hpp"

namespace perfgate {

/// What both sides spent on one thing. The baseline's is scaled to the current number of steps.
struct CostPair {
  Costs before;
  Costs after;
};

/// One way to a line through the user's code, and on to one operator or library function.
struct PathPair : CostPair {
  /// The current side's that took it.
  std::vector<const Stack*> stacks;
};

/// All that one line answers for.
struct LinePair : CostPair {
  /// Those that the current side took.
  std::vector<PathPair> paths;
};

/// The origins of two revisions, with their lines paired. Both must outlive it.
class OriginDiff {
 public:
  /// Whether sides with other numbers of steps are compared for the same number.
  enum class Basis { whole_window, per_step };

  OriginDiff(const Origins& before, const Origins& after, Basis basis);

  /// Whether the baseline has no counterpart of that current line.
  bool is_new(std::uint32_t line) const { return !in_baseline_.contains(ids.current[line]); }

  CostPair module(const std::string& name) const;

  const Origins& baseline;
  const Origins& current;
  const LineIds ids;
  /// What the baseline's costs are multiplied by, since the sides may have other numbers of steps.
  const double scale;
  /// The lines that answer for a stack of the current side.
  std::vector<LinePair> lines;
  CostPair total;

 private:
  std::set<std::uint32_t> in_baseline_;
};

}  // namespace perfgate
