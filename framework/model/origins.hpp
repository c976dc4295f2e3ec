#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "framework/model/source_line.hpp"

namespace perfgate {

/// Amounts by the names in costs.hpp. One that is absent is zero.
using Costs = std::map<std::string, double, std::less<>>;

/// One way through the program, and what was spent at its end.
struct Stack {
  /// Indices into `Origins::lines`, the outermost first.
  std::vector<std::uint32_t> lines;
  std::string operator_name;
  Costs costs;
  /// The modules that it ran in, and the raw names of the kernels that it launched. Not stored.
  std::set<std::string> modules;
  std::set<std::string> kernels;

  bool operator==(const Stack&) const = default;
};

/// Where the time and the work of one run came from, in a bounded size.
struct Origins {
  /// The length of the window in nanoseconds, and its steps if it has any.
  double wall_time = 0;
  std::optional<int> steps;
  /// The nanoseconds that a host sample stands for; zero without any.
  double sample_period = 0;

  std::vector<SourceLine> lines;
  std::vector<Stack> stacks;
  /// What each PyTorch module spent outside the modules in it.
  std::map<std::string, Costs> modules;
  /// By file, a digest of each of its lines, which tells what changed where git cannot.
  std::map<std::string, std::string> digests;
  /// For some of `lines`, by index, the change since the baseline that bears most on it. Not
  /// stored.
  std::map<std::uint32_t, SourceLine> changes;

  bool operator==(const Origins&) const = default;
};

}  // namespace perfgate
