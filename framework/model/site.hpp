#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/model/source_line.hpp"

namespace perfgate {

/// A line that is behind a finding. What is unknown is empty or absent.
struct Site : SourceLine {
  /// The PyTorch module, with "*" for a number that varies, and the framework's operator.
  std::string module;
  std::string operator_name;
  /// Its part of the time that the finding explains, in nanoseconds of a typical run.
  std::optional<double> added_time;
  /// That as a fraction of the whole slowdown. The shares of a finding's sites never exceed its
  /// own.
  std::optional<double> share;
  /// What it does, as words that follow its place, without a full stop: "calls .item() in each
  /// step: 31 ms, 94% of the slowdown".
  std::string summary;

  /// The line further down the stack at which the cost shows, if this one only leads there.
  std::optional<SourceLine> shows_at;
  /// If this line did not change, one that did and bears on it: further up the stack, or in a
  /// function that is on it.
  std::optional<SourceLine> changed;
  /// The nearest few of the user's lines that lead here, the direct caller first.
  std::vector<SourceLine> callers;

  bool operator==(const Site&) const = default;
};

/// "train/log.py:41, changed here, calls .item() in each step: 31 ms, 94% of the slowdown."
std::string sentence_on(const Site& site);

/// A box of a differential flame graph. One without a file is an operator, or stands for others.
struct StackNode : SourceLine {
  /// Zero for an outermost frame. Its parent is the last node before it whose depth is one less.
  int depth = 0;
  /// Nanoseconds of a typical run, with all that is below it. Its children never add up to more.
  double baseline = 0;
  double current = 0;

  bool operator==(const StackNode&) const = default;
};

/// Where the time of both sides goes. Each tree lists a node before its children, has at most
/// `k_most_nodes`, and is empty unless both sides have such stacks.
struct StackTrees {
  static constexpr std::size_t k_most_nodes = 400;

  /// The time of GPU work, by the stack that launched it.
  std::vector<StackNode> gpu;
  /// The time of the launching threads, from samples.
  std::vector<StackNode> host;

  bool operator==(const StackTrees&) const = default;
};

}  // namespace perfgate
