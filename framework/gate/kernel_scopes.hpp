#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/compare/diff.hpp"

namespace perfgate {

// What a budget on a kernel glob is held to, where the plain sum of its matches would mislead.

/// The figure of a budget on each side; absent where it was not measured, or does not compare.
struct Sides {
  std::optional<Series> baseline;
  std::optional<Series> current;
  /// Of which kernels it is, if the budget does not say.
  std::string note;
  /// Whether it counts the work that went to other kernels.
  bool has_successors = false;
};

/// The figure of `budget` summed over `kernels`, with a baseline only if `compares`.
Sides sides_of(std::span<const Pair> kernels, const Budget& budget, const Diff& diff,
               bool compares);

struct NamedKernels {
  std::vector<Sides> parts;
  /// Whether they stand in place of the sum.
  bool are_complete = false;
};

/// A number in a kernel glob stands for any, so that a budget survives renumbering. Where that
/// takes in namesakes, the budget must hold for the kernels that it names in the baseline, under
/// their present names; or if it names none, for each of the family.
NamedKernels named_kernels(const Budget& budget, const Sides& sum, const Diff& diff);

/// `sum` with the work of the scope's successors added to each current run; nothing without any.
std::optional<Sides> with_successors(const Budget& budget, Sides sum, const Diff& diff);

}  // namespace perfgate
